//! The shim and the game against DOSBox and QEMU.
