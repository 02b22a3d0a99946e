//! The PC and its DOS, on small programs of our own.
