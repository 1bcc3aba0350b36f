//! The points on which reading an array must decide. `lib/files/decisions.ts` puts words to them.

use serde::{Deserialize, Serialize};

use super::Error;
use crate::formats::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Images,
    /// Three planes that make one photograph.
    Colour,
    Examples,
}

/// The axis that counts examples or images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    First,
    Last,
}

/// Where an example holds an index or a label instead of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Labels {
    None,
    First,
    Last,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// Used as they are.
    Unit,
    /// Divided by 255.
    Bytes,
    /// ±3σ is mapped to [0.1, 0.9].
    Normalise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Whitened {
    Yes,
    No,
}

/// What the user has settled.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Choices {
    pub content: Option<Content>,
    pub axis: Option<End>,
    pub labels: Option<Labels>,
    pub order: Option<Order>,
    pub scaling: Option<Scaling>,
    pub whitened: Option<Whitened>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Decision<T> {
    pub value: T,
    /// What the array allows, `value` included.
    pub among: Vec<T>,
}

/// The points that came up.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Decisions {
    pub content: Option<Decision<Content>>,
    pub axis: Option<Decision<End>>,
    pub labels: Option<Decision<Labels>>,
    pub order: Option<Decision<Order>>,
    pub scaling: Option<Decision<Scaling>>,
    pub whitened: Option<Decision<Whitened>>,
}

impl super::Context<'_> {
    pub fn content(&mut self, by_rule: Content, among: &[Content]) -> Result<Content, Error> {
        let value = self.choices.content.unwrap_or(by_rule);
        record(&mut self.decisions.content, value, among).ok_or(Error::Choice("content"))
    }

    pub fn axis(&mut self, by_rule: End, among: &[End]) -> Result<End, Error> {
        let value = self.choices.axis.unwrap_or(by_rule);
        record(&mut self.decisions.axis, value, among).ok_or(Error::Choice("axis"))
    }

    pub fn labels(&mut self, by_rule: Labels, among: &[Labels]) -> Result<Labels, Error> {
        let value = self.choices.labels.unwrap_or(by_rule);
        record(&mut self.decisions.labels, value, among).ok_or(Error::Choice("labels"))
    }

    /// Whether pictures are the transposes of what their format suggests.
    pub fn is_transposed(&mut self) -> bool {
        let value = self.choices.order.unwrap_or(self.order);
        record(
            &mut self.decisions.order,
            value,
            &[Order::Columns, Order::Rows],
        );
        value != self.order
    }

    pub fn scaling(&mut self, by_rule: Scaling) -> Scaling {
        let value = self.choices.scaling.unwrap_or(by_rule);
        let all = [Scaling::Unit, Scaling::Bytes, Scaling::Normalise];
        record(&mut self.decisions.scaling, value, &all);
        value
    }

    pub fn is_whitened(&mut self, by_rule: bool) -> bool {
        let by_rule = if by_rule { Whitened::Yes } else { Whitened::No };
        let value = self.choices.whitened.unwrap_or(by_rule);
        record(
            &mut self.decisions.whitened,
            value,
            &[Whitened::Yes, Whitened::No],
        );
        value == Whitened::Yes
    }
}

/// Gives the value back if it is allowed.
fn record<T: Copy + PartialEq>(slot: &mut Option<Decision<T>>, value: T, among: &[T]) -> Option<T> {
    let among = among.to_vec();
    slot.insert(Decision { value, among })
        .among
        .contains(&value)
        .then_some(value)
}
