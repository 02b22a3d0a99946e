//! Snapshot tests for DOS text programs.
