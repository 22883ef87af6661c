//! The source of podmire's node agent, which is this package's binary. Depend on `podmire`.
