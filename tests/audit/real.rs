//! Real sessions.
