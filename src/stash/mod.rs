//! Outputs and notes that a model can query without carrying them in its context.
