//! A few instructions kill Unicorn, and the process with it: `lock bts ax, ax` makes it abort, and
//! a 32-bit `idiv` of the lowest number by -1 overflows on the host. The user should hear why.

use std::{cell::Cell, ffi::c_int, sync::OnceLock};

use rustix::process::Signal;

static LAST_WORDS: OnceLock<fn() -> !> = OnceLock::new();

thread_local! {
    pub static IS_IN_UNICORN: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" {
    /// No handler stands for the default action.
    fn signal(number: c_int, handler: Option<extern "C" fn(c_int)>) -> usize;
}

/// Has `last_words` end the process if the CPU emulator crashes.
#[doc(hidden)]
pub fn on_cpu_crash(last_words: fn() -> !) {
    LAST_WORDS.get_or_init(|| last_words);
    for crash in [Signal::ABORT, Signal::FPE] {
        // SAFETY: the handler acts only where Unicorn raised the signal, holding no lock of ours.
        unsafe { signal(crash.as_raw(), Some(on_crash)) };
    }
}

extern "C" fn on_crash(number: c_int) {
    if let Some(last_words) = LAST_WORDS.get().filter(|_| IS_IN_UNICORN.get()) {
        last_words();
    }
    // SAFETY: this only puts the default back, which the signal then meets when it comes again.
    unsafe { signal(number, None) };
}
