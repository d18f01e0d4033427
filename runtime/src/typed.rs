//! What generated code is built on.
