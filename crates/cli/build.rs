//! Lets `dos-shim` choose where its translated code goes. The reason is in its `cpu/placement.rs`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--wrap=mmap64");
    }
}
