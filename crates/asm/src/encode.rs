//! One line to its bytes, through iced-x86, refusing whatever an 8086 lacks.

use anyhow::{Context, Result, anyhow, bail, ensure};
use iced_x86::code_asm::{self as x86, AsmMemoryOperand, CodeAssembler};
use iced_x86::{Code, CpuidFeature, Encoder, Instruction};
use yore::code_pages::CP437G;

use crate::operand::Register;
use crate::{Line, Operand, Size, Value};

const NOT_8086: &str = "an 8086 has no such instruction";

/// An operand whose symbol has been looked up.
#[derive(Clone, Copy)]
enum Resolved {
    Register(Register),
    Number(i32),
    Memory(AsmMemoryOperand),
}

/// Gives the address of a symbol.
pub type Lookup<'a> = &'a dyn Fn(&'static str) -> Result<i32>;

/// Turns lines into bytes.
pub struct LineEncoder {
    forms: CodeAssembler,
    encoder: Encoder,
}

impl LineEncoder {
    pub fn new() -> Result<Self> {
        Ok(LineEncoder { forms: CodeAssembler::new(16)?, encoder: Encoder::new(16) })
    }

    /// The bytes of `line` when it stands at the address `here`.
    pub fn encode(&mut self, line: &Line, here: i32, lookup: Lookup) -> Result<Vec<u8>> {
        match (line.mnemonic, line.operands.as_slice()) {
            ("db", operands) => return data(operands, Size::Byte, lookup),
            ("dw", operands) => return data(operands, Size::Word, lookup),
            ("rep" | "repe", []) => return Ok(vec![0xF3]),
            ("repne", []) => return Ok(vec![0xF2]),
            (name, [Operand::Value(target @ Value { symbol: Some(_), .. })])
                if let Some(code) = branch_code(name) =>
            {
                self.branch(code, here, number(target, lookup)?)?;
            }
            ("push" | "pop", operands) if !operands.is_empty() => {
                for operand in operands.chunks(1) {
                    self.instruction(line.mnemonic, operand, lookup)?;
                }
            }
            (name, operands) => self.instruction(name, operands, lookup)?,
        }
        Ok(self.encoder.take_buffer())
    }

    /// A conditional jump reaches 128 bytes on an 8086. Beyond that its inverse skips a `jmp`.
    fn branch(&mut self, code: Code, here: i32, target: i32) -> Result<()> {
        let mut emit = |code, from: i32, to: i32| {
            let instruction = Instruction::with_branch(code, to as u64)?;
            self.encoder.encode(&instruction, from as u64)
        };
        if code == Code::Call_rel16 || i8::try_from(target - (here + 2)).is_ok() {
            emit(code, here, target)?;
        } else if code == Code::Jmp_rel8_16 {
            emit(Code::Jmp_rel16, here, target)?;
        } else {
            ensure!(code.is_jcc_short(), "the target is out of reach");
            emit(code.negate_condition_code(), here, here + 5)?;
            emit(Code::Jmp_rel16, here + 2, target)?;
        }
        Ok(())
    }

    fn instruction(&mut self, name: &str, operands: &[Operand], lookup: Lookup) -> Result<()> {
        let size = operand_size(name, operands)?;
        let resolved = operands.iter().map(|each| resolve(each, size, lookup));
        self.forms.reset();
        choose_form(&mut self.forms, name, &resolved.collect::<Result<Vec<_>>>()?)?;
        let instruction = &self.forms.instructions()[0];
        ensure!(instruction.cpuid_features() == [CpuidFeature::INTEL8086], NOT_8086);
        self.encoder.encode(instruction, 0)?;
        Ok(())
    }
}

fn branch_code(name: &str) -> Option<Code> {
    Some(match name {
        "call" => Code::Call_rel16,
        "jmp" => Code::Jmp_rel8_16,
        "je" | "jz" => Code::Je_rel8_16,
        "jne" | "jnz" => Code::Jne_rel8_16,
        "jb" | "jc" => Code::Jb_rel8_16,
        "jae" | "jnc" => Code::Jae_rel8_16,
        "ja" => Code::Ja_rel8_16,
        "jbe" => Code::Jbe_rel8_16,
        "jl" => Code::Jl_rel8_16,
        "jge" => Code::Jge_rel8_16,
        "jg" => Code::Jg_rel8_16,
        "jle" => Code::Jle_rel8_16,
        "js" => Code::Js_rel8_16,
        "jns" => Code::Jns_rel8_16,
        "jcxz" => Code::Jcxz_rel8_16,
        "loop" => Code::Loop_rel8_16_CX,
        _ => return None,
    })
}

/// Calls the `CodeAssembler` method that has this name and these kinds of operand.
#[rustfmt::skip]
fn choose_form(forms: &mut CodeAssembler, name: &str, operands: &[Resolved]) -> Result<()> {
    use self::Register::{Byte, Segment, Word};
    use Resolved::{Memory, Number, Register};
    macro_rules! one_of {
        ($operands:tt: arithmetic $($name:ident)*) => {
            one_of!($operands: mov add adc sub sbb cmp and or xor $($name)*)
        };
        ($operands:tt: $($name:ident)*) => {
            match name {
                $(stringify!($name) => forms.$name $operands?,)*
                _ => bail!(NOT_8086),
            }
        };
    }
    match *operands {
        [] => one_of!((): ret retf iret cbw cwd clc stc cmc cld std cli sti hlt nop pushf popf
            xlatb lodsb lodsw stosb stosw movsb movsw scasb scasw cmpsb cmpsw),
        [Register(Byte(a))] => one_of!((a): inc dec neg not mul div),
        [Register(Word(a))] => one_of!((a): inc dec neg not mul div push pop call jmp),
        [Register(Segment(a))] => one_of!((a): push pop),
        [Memory(a)] => one_of!((a): inc dec neg not mul div push pop call jmp),
        [Number(a)] => one_of!((a): int),
        [Register(Byte(a)), Register(Byte(b))] => one_of!((a, b): arithmetic test xchg shl shr sar),
        [Register(Word(a)), Register(Word(b))] => one_of!((a, b): arithmetic test xchg),
        [Register(Word(a)), Register(Byte(b))] => one_of!((a, b): shl shr sar),
        [Register(Byte(a)), Number(b)] => one_of!((a, b): arithmetic test shl shr sar),
        [Register(Word(a)), Number(b)] => one_of!((a, b): arithmetic test shl shr sar),
        [Register(Byte(a)), Memory(b)] => one_of!((a, b): arithmetic),
        [Register(Word(a)), Memory(b)] => one_of!((a, b): arithmetic lea),
        [Memory(a), Register(Byte(b))] => one_of!((a, b): arithmetic test xchg),
        [Memory(a), Register(Word(b))] => one_of!((a, b): arithmetic test xchg),
        [Memory(a), Number(b)] => one_of!((a, b): arithmetic test shl shr sar),
        [Register(Segment(a)), Register(Word(b))] => one_of!((a, b): mov),
        [Register(Word(a)), Register(Segment(b))] => one_of!((a, b): mov),
        [Register(Segment(a)), Memory(b)] => one_of!((a, b): mov),
        [Memory(a), Register(Segment(b))] => one_of!((a, b): mov),
        _ => bail!(NOT_8086),
    }
    Ok(())
}

/// The size that the operands agree on. iced-x86 would let a register silently outvote a variable.
fn operand_size(name: &str, operands: &[Operand]) -> Result<Option<Size>> {
    let mut sizes = operands.iter().filter_map(|operand| match operand {
        Operand::Value(value) => value.registers[0].map(|register| match register {
            Register::Byte(_) => Size::Byte,
            Register::Word(_) | Register::Segment(_) => Size::Word,
        }),
        Operand::Memory(address) => address.size,
        Operand::Text(_) | Operand::Bytes(_) => None,
    });
    let first = sizes.next();
    let may_differ = matches!(name, "lea" | "shl" | "shr" | "sar");
    ensure!(may_differ || sizes.all(|size| Some(size) == first), "the operands differ in size");
    Ok(first)
}

fn resolve(operand: &Operand, size: Option<Size>, lookup: Lookup) -> Result<Resolved> {
    Ok(match operand {
        Operand::Value(value) => match value.registers {
            [None, _] => Resolved::Number(fit(number(value, lookup)?, size)?),
            [Some(register), None] if value.symbol.is_none() && value.number == 0 => {
                Resolved::Register(register)
            }
            _ => bail!("a sum with a register needs brackets"),
        },
        Operand::Memory(address) => Resolved::Memory(memory(address, size, lookup)?),
        Operand::Text(_) | Operand::Bytes(_) => bail!("only db takes text"),
    })
}

fn memory(address: &Value, size: Option<Size>, lookup: Lookup) -> Result<AsmMemoryOperand> {
    let offset = number(address, lookup)?;
    let sum = match address.registers {
        [None, _] => x86::ptr(offset),
        [Some(Register::Word(base)), None] => base + offset,
        [Some(Register::Word(a)), Some(Register::Word(b))] if a == x86::si || a == x86::di => {
            b + a + offset
        }
        [Some(Register::Word(a)), Some(Register::Word(b))] => a + b + offset,
        _ => bail!("an address is made of BX, BP, SI and DI"),
    };
    let sum = match address.segment {
        None => sum,
        Some(Register::Segment(x86::cs)) => sum.cs(),
        Some(Register::Segment(x86::ds)) => sum.ds(),
        Some(Register::Segment(x86::es)) => sum.es(),
        Some(Register::Segment(x86::ss)) => sum.ss(),
        Some(_) => bail!("only a segment register goes before `|`"),
    };
    Ok(match size.context("the size is unknown: use byte() or word()")? {
        Size::Byte => x86::byte_ptr(sum),
        Size::Word => x86::word_ptr(sum),
    })
}

fn number(value: &Value, lookup: Lookup) -> Result<i32> {
    ensure!(!value.overfull, "an operand holds two registers and one symbol at most");
    Ok(value.number.saturating_add(value.symbol.map_or(Ok(0), lookup)?))
}

fn fit(number: i32, size: Option<Size>) -> Result<i32> {
    let range = match size {
        Some(Size::Word) => -0x8000..=0xFFFF,
        Some(Size::Byte) | None => -0x80..=0xFF,
    };
    ensure!(range.contains(&number), "{number} does not fit");
    Ok(number)
}

fn data(operands: &[Operand], size: Size, lookup: Lookup) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for operand in operands {
        match operand {
            Operand::Bytes(raw) => bytes.extend(raw),
            Operand::Text(text) => {
                let encoded = CP437G.encode(text);
                bytes.extend(&*encoded.map_err(|_| anyhow!("the text is not code page 437"))?);
            }
            Operand::Value(value) if value.registers[0].is_none() => {
                let [low, high, ..] = fit(number(value, lookup)?, Some(size))?.to_le_bytes();
                bytes.push(low);
                bytes.extend((size == Size::Word).then_some(high));
            }
            _ => bail!("data is numbers, addresses and text"),
        }
    }
    Ok(bytes)
}
