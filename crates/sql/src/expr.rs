//! Expressions whose names and types are settled, and their values in a frame.

use std::collections::BTreeSet;
use std::iter;

use anyhow::Result;
use polars::prelude::*;

use super::types::Type;
use crate::frame;
use crate::limits::sized::{self, Held};
use crate::limits::{self, Pile, Room};
use crate::value::{Value, Values, series, values};

/// How many operators and functions may stand one within another. A run of `AND` or `OR` is one.
pub(super) const DEPTH: usize = 1000;

/// The most parts of an expression, with its aliases written out.
const SIZE: usize = 1_000_000;

/// The bytes of a part, with its place in the plan.
const NODE: usize = 320;

/// The rows that go through an expression together, if it works row by row. What its inner parts
/// give is then never held for all rows.
pub(super) const SLICE: usize = 1 << 13;

/// What a column is called in the frames. No two columns of a query have the same.
pub(super) type Id = PlSmallStr;
pub(super) type Ids = BTreeSet<Id>;

/// From the arguments' values to the result's. One value stands for the same in every row.
pub(super) type Kernel = Arc<dyn Fn(&[Series]) -> Result<Series> + Send + Sync>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Cost {
    /// It runs on whole columns, and cannot fail.
    Little,
    /// It goes row by row and may fail, so it is spared the rows that do not need it.
    EachRow,
    /// It reads a table, so it should get all its rows at once.
    EachCall,
}

#[derive(Clone)]
pub(super) struct Function {
    /// Two functions with the same name, type and arguments are the same.
    pub name: String,
    pub cost: Cost,
    /// Whether a null argument can give something else than null.
    pub sees_nulls: bool,
    pub kernel: Kernel,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Operator {
    Column(Id),
    Constant(Value<'static>),
    And,
    Or,
    /// The arguments are a condition and its result in turn, and last the result for the other rows.
    Case,
    Call(Function),
}

#[derive(PartialEq)]
pub(super) struct Node {
    size: usize,
    depth: usize,
    pub cost: Cost,
    pub kind: Type,
    pub operator: Operator,
    pub arguments: Vec<Expr>,
    room: Room,
}

#[derive(Clone, PartialEq)]
pub(super) struct Expr(Arc<Node>);

impl std::ops::Deref for Expr {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

/// The columns that these read.
pub(super) fn ids<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Ids {
    let (mut ids, mut waiting) = (Ids::new(), Vec::from_iter(exprs));
    while let Some(expr) = waiting.pop() {
        ids.extend(expr.id().cloned());
        waiting.extend(&expr.arguments);
    }
    ids
}

impl Expr {
    fn leaf(operator: Operator, kind: Type) -> Self {
        let room =
            Room::taken(NODE + if let Operator::Constant(value) = &operator { value.bytes() } else { 0 });
        Self(Arc::new(Node {
            size: 1,
            depth: 0,
            cost: Cost::Little,
            kind,
            operator,
            arguments: Vec::new(),
            room,
        }))
    }

    pub(crate) fn of_column(id: Id, kind: Type) -> Self {
        Self::leaf(Operator::Column(id), kind)
    }

    pub(crate) fn constant(value: impl Into<Value<'static>>, kind: Type) -> Self {
        Self::leaf(Operator::Constant(value.into()), kind)
    }

    pub fn null() -> Self {
        Self::constant(Value::Null, Type::Null)
    }

    /// An operator on constants is worked out at once, unless it fails: no row may come to need it.
    pub fn new(operator: Operator, kind: Type, arguments: Vec<Self>) -> Result<Self> {
        let size = 1 + arguments.iter().map(|argument| argument.size).sum::<usize>();
        let depth = 1 + arguments.iter().map(|argument| argument.depth).max().unwrap_or(0);
        if depth > DEPTH {
            refuse!("operators may nest {DEPTH} deep at most");
        } else if size > SIZE {
            refuse!("an expression may have {SIZE} parts at most, with its aliases written out");
        }
        // A function's name spells the constants that its kernel keeps.
        let (own, name) = match &operator {
            Operator::Call(function) => (function.cost, function.name.len()),
            _ => (Cost::Little, 0),
        };
        let room = Room::new(NODE + size_of_val(&arguments[..]) + 4 * name)?;
        let cost = arguments
            .iter()
            .fold(own, |cost, argument| if argument.cost > cost { argument.cost } else { cost });
        let is_constant = arguments.iter().all(|argument| argument.value().is_some());
        let expr = Self(Arc::new(Node { size, depth, cost, kind, operator, arguments, room }));
        let folded = is_constant.then(|| expr.only_value().ok()).flatten();
        Ok(folded.map_or(expr.clone(), |value| Self::constant(value, expr.kind.clone())))
    }

    /// The value of an expression that reads no column.
    pub(crate) fn only_value(&self) -> Result<Value<'static>> {
        let series = self.evaluate(&DataFrame::new(1, Vec::new())?)?;
        Ok(values(&series)?.next().map_or(Value::Null, Value::into_owned))
    }

    /// The column, if it is nothing more.
    pub fn id(&self) -> Option<&Id> {
        if let Operator::Column(id) = &self.operator { Some(id) } else { None }
    }

    pub fn value(&self) -> Option<&Value<'static>> {
        if let Operator::Constant(value) = &self.operator { Some(value) } else { None }
    }

    /// The two sides, if it is `a = b`.
    pub fn sides(&self) -> Option<[&Self; 2]> {
        match (&self.operator, &self.arguments[..]) {
            (Operator::Call(function), [one, other]) if function.name == "=" => Some([one, other]),
            _ => None,
        }
    }

    /// What `AND` joins, or else itself.
    pub fn terms(&self) -> Vec<Self> {
        if self.operator == Operator::And { self.arguments.clone() } else { vec![self.clone()] }
    }

    pub(crate) fn sees_nulls(&self) -> bool {
        matches!(self.operator, Operator::Case | Operator::Call(Function { sees_nulls: true, .. }))
            || self.arguments.iter().any(Self::sees_nulls)
    }

    /// With each outermost part that equals the first of a pair replaced by the second.
    pub fn replace(&self, pairs: &[(Self, Self)]) -> Result<Self> {
        if let Some((_, new)) = pairs.iter().find(|(old, _)| old == self) {
            return Ok(new.clone());
        } else if self.arguments.is_empty() {
            return Ok(self.clone());
        }
        let arguments = self.arguments.iter().map(|argument| argument.replace(pairs));
        Self::new(self.operator.clone(), self.kind.clone(), arguments.collect::<Result<_>>()?)
    }

    /// Its value in each row.
    pub fn column(&self, rows: &DataFrame) -> Result<Series> {
        if rows.height() == 0 {
            return Ok(Series::new_empty(PlSmallStr::EMPTY, &self.kind.stored()));
        }
        // A text that grows at every step passes its limit in one row long before all the rows fill the memory.
        if self.cost == Cost::EachRow && self.depth > 3 && rows.height() > 1 {
            drop(self.evaluate(&frame::slice(rows, 0..1)?)?);
        }
        sized::spread(self.evaluate(rows)?, rows.height())
    }

    /// Its value in the rows for which the mask is true, and null in the others.
    pub(crate) fn column_where(&self, rows: &DataFrame, mask: &BooleanChunked) -> Result<Series> {
        match mask.num_trues() {
            0 => return Self::constant(Value::Null, self.kind.clone()).column(rows),
            all if all == rows.height() => return self.column(rows),
            _ => {}
        }
        let some = self.column(&*sized::filter(&self.inputs(rows)?, mask)?)?;
        let _room = (Room::of([&some])?, Room::new(2 * rows.height() * size_of::<IdxSize>())?);
        let mut next = 0..;
        let places: IdxCa = mask.iter().map(|chosen| chosen?.then(|| next.next()).flatten()).collect();
        sized::take_values(&some, &places)
    }

    /// The columns that it reads.
    fn inputs(&self, rows: &DataFrame) -> Result<DataFrame> {
        let own = ids([self]);
        frame::keep(rows, |id| own.contains(id))
    }

    fn in_slices(&self, rows: &DataFrame) -> Result<Series> {
        let (rows, mut pile) = (self.inputs(rows)?, Pile::default());
        for start in (0..rows.height()).step_by(SLICE) {
            pile.push(
                &self.column(&frame::slice(&rows, start..rows.height().min(start + SLICE))?)?.into_frame(),
            )?;
        }
        Ok(pile.finish()?[0].as_materialized_series().clone())
    }

    /// Its value in each row, of which there is at least one, or one value for all.
    fn evaluate(&self, rows: &DataFrame) -> Result<Series> {
        match &self.operator {
            _ if self.cost == Cost::EachRow && rows.height() > SLICE => self.in_slices(rows),
            Operator::Column(id) => {
                let (column, kind) = (rows.column(id)?.as_materialized_series(), self.kind.stored());
                limits::fits(if *column.dtype() == kind { 0 } else { rows.height() * size_of::<i64>() })?;
                Ok(column.cast(&kind)?)
            }
            Operator::Constant(value) => series(&self.kind.stored(), &mut iter::once(Ok(value.clone()))),
            Operator::And => logic(&self.arguments, rows, false, false).map(IntoSeries::into_series),
            Operator::Or => logic(&self.arguments, rows, true, false).map(IntoSeries::into_series),
            Operator::Case => self.case(rows),
            Operator::Call(function) => {
                let (mut arguments, mut room) = (Vec::with_capacity(self.arguments.len()), Room::default());
                for argument in &self.arguments {
                    let values = argument.evaluate(rows)?;
                    // A column of text is counted with its rows, and may have thousands of blocks.
                    if argument.id().is_none() || argument.kind != Type::Text {
                        room.keep(&values)?;
                    }
                    arguments.push(values);
                }
                room.grow(sized::flat(&self.kind.stored(), rows.height()))?;
                (function.kernel)(&arguments)
            }
        }
    }

    /// Each part sees only the rows that come to it.
    fn case(&self, rows: &DataFrame) -> Result<Series> {
        let mut rest = Held::new(self.inputs(rows)?)?;
        let mut room = Room::new(rows.height() * (size_of::<usize>() + size_of::<IdxSize>()))?;
        let mut waiting: Vec<_> = (0..rows.height()).collect();
        let mut places = vec![0; rows.height()];
        let mut results = Series::new_empty(PlSmallStr::EMPTY, &self.kind.stored());
        for branch in self.arguments.chunks(2) {
            let mask = passing(&branch[..branch.len() - 1], &rest)?;
            let (mut chosen, mut next) = (mask.iter(), results.len() as IdxSize);
            waiting.retain(|&row| {
                let is_chosen = chosen.next() == Some(Some(true));
                (places[row], next) = (next, next + IdxSize::from(is_chosen));
                !is_chosen
            });
            let more = branch[branch.len() - 1].column(&*sized::filter(&rest, &mask)?)?;
            room.keep(&more)?;
            results.append_owned(more)?;
            if waiting.is_empty() {
                break;
            }
            rest = sized::filter(&rest, &!&mask)?;
        }
        let results = sized::in_one_piece(results)?;
        let _room = Room::of([&results])?;
        sized::take_values(&results, &frame::indices(places))
    }
}

/// `AND`, which a false term settles, or `OR`, which a true one does.
fn logic(terms: &[Expr], rows: &DataFrame, settling: bool, null_is_false: bool) -> Result<BooleanChunked> {
    let _room = Room::new(rows.height() / 2)?;
    let mut result = BooleanChunked::full(PlSmallStr::EMPTY, !settling, rows.height());
    let (cheap, costly): (Vec<_>, Vec<_>) = terms.iter().partition(|term| term.cost == Cost::Little);
    for term in cheap.into_iter().chain(costly) {
        let values = match term.cost {
            Cost::Little => term.column(rows)?,
            _ => term.column_where(rows, &!is(&result, settling))?,
        };
        result = if settling { &result | values.bool()? } else { &result & values.bool()? };
        if null_is_false {
            result = is(&result, true);
        }
    }
    Ok(result)
}

/// Whether each flag is known to have this value.
fn is(flags: &BooleanChunked, value: bool) -> BooleanChunked {
    let equal = if value { flags.clone() } else { !flags };
    if flags.has_nulls() { &equal & &flags.is_not_null() } else { equal }
}

/// Whether all terms are true, which null is not.
pub(super) fn passing(terms: &[Expr], rows: &DataFrame) -> Result<BooleanChunked> {
    logic(terms, rows, false, true)
}

/// From the arguments' values in one row to the result there.
pub(super) trait Each: Fn(&[Value<'_>]) -> Result<Value<'static>> + Send + Sync + 'static {}
impl<F: Fn(&[Value<'_>]) -> Result<Value<'static>> + Send + Sync + 'static> Each for F {}

/// A kernel that goes row by row.
pub(super) fn by_row(kind: &Type, each: Box<dyn Each>) -> Kernel {
    let stored = kind.stored();
    Arc::new(move |arguments: &[Series]| {
        let height = arguments.iter().map(|argument| argument.len()).max().unwrap_or(1);
        // A function that makes more than a few copies of its arguments asks for that itself.
        let _room = Room::new(4 * arguments.iter().map(sized::heaviest).sum::<usize>())?;
        let mut columns: Vec<Values<'_>> = arguments.iter().map(values).collect::<Result<_>>()?;
        let mut row = vec![Value::Null; columns.len()];
        let mut results = (0..height).map(|_| {
            for (value, column) in row.iter_mut().zip(&mut columns) {
                // An argument with one value keeps it.
                if let Some(next) = column.next() {
                    *value = next;
                }
            }
            each(&row)
        });
        series(&stored, &mut results)
    })
}
