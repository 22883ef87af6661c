//! What a fault is: one [`Rule`] (target, trigger, action) and a [`Kind`] that applies it.
//!
//! The harness parses an [`Injection`] to check it, and sends the same keys to the node.

mod active;
mod call;
mod injection;
mod rule;
mod selector;

pub(crate) use active::Active;
pub(crate) use call::{Call, Outcome, Seam};
pub use injection::{BadKey, Injection, Kind, Order, Reach, kinds};
pub use rule::{Action, Rule, Target, Trigger, name_matches};
pub use selector::Selector;

use anyhow::Result;

/// The behaviour of one kind of fault. A kind implements the hooks that it needs.
pub(crate) trait Fault: Send + Sync {
    /// Refuses keys that make no sense together, before any cluster starts.
    fn check(&self, _rule: &Rule) -> Result<(), BadKey> {
        Ok(())
    }

    /// Changes the node, once.
    fn inject(&self, _fault: &Active) -> Result<()> {
        Ok(())
    }

    /// Runs beside the node from injection, and returns once the fault is no longer
    /// [`Active::active`], having undone what it did.
    fn sustain(&self, _fault: &Active) -> Result<()> {
        Ok(())
    }

    /// Sees a call on its way across a seam.
    fn intercept(&self, _fault: &Active, _call: &Call) -> Result<Outcome> {
        Ok(Outcome::Pass)
    }

    /// Undoes [`Self::inject`].
    fn heal(&self, _fault: &Active) -> Result<()> {
        Ok(())
    }
}
