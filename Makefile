# Each target first installs the system tools that it needs and that are missing, saying so.

NEED = @.ci/need cc cmake pkg-config libclang

.PHONY: play test lint crosscheck bench
.NOTPARALLEL:

# make play ARGS=--deluxe
play:
	$(NEED)
	cargo run --locked --release --bin sokoban -- $(ARGS)

test:
	$(NEED) bcc
	cargo test --locked --workspace

lint:
	$(NEED) shellcheck
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --workspace --no-deps
	shellcheck .ci/*
	.ci/licences

# The shim and the game against DOSBox, QEMU and published solutions.
crosscheck:
	$(NEED) dosbox qemu-system-i386 cavepacker-data
	cargo test --locked --workspace --test end_to_end -- --ignored crosscheck

bench:
	$(NEED) dosbox
	cargo bench --locked -p dos-sokoban
