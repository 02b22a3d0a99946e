//! Registers, numbers, symbols and the memory operands made of them.

use std::ops::{Add, BitOr, Sub};

use iced_x86::code_asm::{AsmRegister8, AsmRegister16, AsmRegisterSegment};

/// The width of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// 8 bits.
    Byte,
    /// 16 bits.
    Word,
}

/// Only the 8086's registers have a name here, so no later prefix or address form can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Register {
    Byte(AsmRegister8),
    Word(AsmRegister16),
    Segment(AsmRegisterSegment),
}

/// A sum of registers, a symbol and a number.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub(crate) registers: [Option<Register>; 2],
    pub(crate) segment: Option<Register>,
    pub(crate) symbol: Option<&'static str>,
    pub(crate) number: i32,
    /// The size of what lies at this address, where that is known.
    pub(crate) size: Option<Size>,
    /// Set when the sum has more terms than an instruction can hold.
    pub(crate) overfull: bool,
}

impl Value {
    const ZERO: Value = Value {
        registers: [None; 2],
        segment: None,
        symbol: None,
        number: 0,
        size: None,
        overfull: false,
    };

    /// The address of the item or label `name`.
    pub const fn symbol(name: &'static str, size: Option<Size>) -> Value {
        // `move` is a keyword, so Rust spells it `r#move`.
        let name = match name.as_bytes() {
            [b'r', b'#', ..] => name.split_at(2).1,
            _ => name,
        };
        Value { symbol: Some(name), size, ..Value::ZERO }
    }

    const fn register(register: Register) -> Value {
        Value { registers: [Some(register), None], ..Value::ZERO }
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Value {
        Value { number, ..Value::ZERO }
    }
}

impl From<u8> for Value {
    fn from(number: u8) -> Value {
        i32::from(number).into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Value {
        i32::try_from(number).unwrap_or(i32::MAX).into()
    }
}

impl<T: Into<Value>> Add<T> for Value {
    type Output = Value;

    fn add(self, other: T) -> Value {
        let other = other.into();
        let mut registers = self.registers.into_iter().chain(other.registers).flatten();
        let two_symbols = self.symbol.and(other.symbol).is_some();
        Value {
            registers: [registers.next(), registers.next()],
            segment: self.segment.or(other.segment),
            symbol: self.symbol.or(other.symbol),
            number: self.number.saturating_add(other.number),
            size: self.size.or(other.size),
            overfull: self.overfull || other.overfull || two_symbols || registers.next().is_some(),
        }
    }
}

impl Sub<i32> for Value {
    type Output = Value;

    fn sub(self, number: i32) -> Value {
        self.add(-number)
    }
}

/// `es | di` is an assembler's `es:di`.
impl<T: Into<Value>> BitOr<T> for Value {
    type Output = Value;

    fn bitor(self, address: T) -> Value {
        Value { segment: self.registers[0], ..address.into() }
    }
}

/// What stands between the commas of a line.
#[derive(Clone, Debug)]
pub enum Operand {
    /// A register, a number or an address.
    Value(Value),
    /// The memory at an address.
    Memory(Value),
    /// Text for `db`, stored in code page 437.
    Text(&'static str),
    /// Bytes for `db`.
    Bytes(Vec<u8>),
}

impl Operand {
    pub(crate) fn symbol(&self) -> Option<&'static str> {
        match self {
            Operand::Value(value) | Operand::Memory(value) => value.symbol,
            Operand::Text(_) | Operand::Bytes(_) => None,
        }
    }
}

impl<T: Into<Value>> From<T> for Operand {
    fn from(value: T) -> Operand {
        Operand::Value(value.into())
    }
}

impl<T: Into<Value>> From<[T; 1]> for Operand {
    fn from([address]: [T; 1]) -> Operand {
        Operand::Memory(address.into())
    }
}

impl From<&'static str> for Operand {
    fn from(text: &'static str) -> Operand {
        Operand::Text(text)
    }
}

/// The byte at an address.
pub fn byte([address]: [impl Into<Value>; 1]) -> Operand {
    sized(address.into(), Size::Byte)
}

/// The word at an address.
pub fn word([address]: [impl Into<Value>; 1]) -> Operand {
    sized(address.into(), Size::Word)
}

fn sized(address: Value, size: Size) -> Operand {
    Operand::Memory(Value { size: Some(size), ..address })
}

/// Two bytes as the word that loads them into the high and low halves of a register.
pub const fn pair(high: u8, low: u8) -> i32 {
    (high as i32) << 8 | low as i32
}

#[allow(non_upper_case_globals, missing_docs)]
pub mod registers {
    use super::{Register, Value};

    macro_rules! registers {
        ($kind:ident: $($name:ident)*) => {
            $(pub const $name: Value = Value::register(Register::$kind(iced_x86::code_asm::$name));)*
        };
    }

    registers!(Byte: al ah bl bh cl ch dl dh);
    registers!(Word: ax bx cx dx si di bp sp);
    registers!(Segment: cs ds es ss);
}
