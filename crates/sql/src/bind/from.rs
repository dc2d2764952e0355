//! `FROM`: tables, subqueries and joins.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, bail};
use sqlparser::ast::{self, JoinConstraint, JoinOperator, TableFactor};

use super::items::parts;
use super::scope::{Names, Scope, find, is_called};
use super::{Binder, Field, Relation, unknown};
use crate::expr::Expr;
use crate::functions::compare::Comparison;
use crate::functions::{expect, lists, logic};
use crate::limits::Room;
use crate::plan::Plan;
use crate::plan::join::Keeps;
use crate::types::Type;
use crate::value::Value;
use crate::{Mistake, RowSource};

/// With the table's name, and the columns' names made to differ.
fn called(
    Relation { plan, mut fields }: Relation,
    table: Option<&str>,
    alias: Option<&ast::TableAlias>,
    room: &mut Room,
) -> Result<Relation> {
    let columns = alias.map_or(&[][..], |alias| &alias.columns);
    if let Some(alias) =
        alias.filter(|alias| alias.at.is_some() || columns.iter().any(|column| column.data_type.is_some()))
    {
        return unknown(alias);
    } else if columns.len() > fields.len() {
        refuse!("{} names are given for a table of {} columns", columns.len(), fields.len());
    }
    let (table, mut names) = (alias.map(|alias| alias.name.value.as_str()).or(table), Names::default());
    for (place, field) in fields.iter_mut().enumerate() {
        let name = columns.get(place).map_or(&field.name, |column| &column.name.value);
        let name = names.free(name, None, |_| true);
        *field = Field { table: table.map(Into::into), ..Field::new(name, field.value.clone()) };
        room.grow(field.bytes())?;
    }
    Ok(Relation { plan, fields })
}

fn refuse_same_name(one: &[Field], other: &[Field]) -> Result<()> {
    let mut others: Vec<_> = other.iter().flat_map(|field| &field.table).collect();
    others.dedup();
    let is_in_other = |name: &&String| others.iter().any(|own| is_called(own, name));
    if let Some(name) = one.iter().flat_map(|field| &field.table).find(is_in_other) {
        refuse!("two tables are called `{name}`: give one another name, as in `{name} AS other`");
    }
    Ok(())
}

impl<'a> Binder<'a> {
    pub(super) fn from(&mut self, tables: &'a [ast::TableWithJoins]) -> Result<Relation> {
        let mut all = None;
        for table in tables {
            all = Some(match all {
                None => self.joined(table)?,
                Some(left) if table.joins.is_empty() => self.cross(left, &table.relation)?,
                Some(left) => {
                    let right = self.joined(table)?;
                    self.join([left, right], Keeps::Pairs, false, &JoinConstraint::None)?
                }
            });
        }
        all.map_or_else(Relation::one_row, Ok)
    }

    fn joined(&mut self, tables: &'a ast::TableWithJoins) -> Result<Relation> {
        use JoinOperator::*;
        let mut left = self.table(&tables.relation)?;
        for join in &tables.joins {
            let (keeps, is_turned, constraint) = match &join.join_operator {
                _ if join.global => return unknown(join),
                CrossJoin(JoinConstraint::None) => {
                    left = self.cross(left, &join.relation)?;
                    continue;
                }
                Join(on) | Inner(on) => (Keeps::Pairs, false, on),
                Left(on) | LeftOuter(on) => (Keeps::Left, false, on),
                Right(on) | RightOuter(on) => (Keeps::Left, true, on),
                FullOuter(on) => (Keeps::Both, false, on),
                Semi(on) | LeftSemi(on) => (Keeps::Matched, false, on),
                RightSemi(on) => (Keeps::Matched, true, on),
                Anti(on) | LeftAnti(on) => (Keeps::Unmatched, false, on),
                RightAnti(on) => (Keeps::Unmatched, true, on),
                _ => return unknown(join),
            };
            if matches!(constraint, JoinConstraint::None) {
                refuse!("JOIN needs ON or USING, as in USING (source, line); CROSS JOIN pairs all rows");
            }
            let right = self.table(&join.relation)?;
            left = self.join([left, right], keeps, is_turned, constraint)?;
        }
        Ok(left)
    }

    /// Every row of the left with every row of the table, which may be the items of the left's lists.
    fn cross(&mut self, left: Relation, table: &'a TableFactor) -> Result<Relation> {
        let TableFactor::UNNEST { alias, array_exprs, with_offset: false, with_ordinality: false, .. } =
            table
        else {
            let right = self.table(table)?;
            return self.join([left, right], Keeps::Pairs, false, &JoinConstraint::None);
        };
        let bind = |binder: &mut Self| {
            array_exprs.iter().map(|list| binder.of_one_row("UNNEST", list)).collect::<Result<Vec<_>>>()
        };
        let (all, Scope { fields: earlier, .. }) = self.within(Scope::of(left.fields), bind)?;
        let (mut added, mut fields) = (Vec::new(), Vec::new());
        for list in all {
            let id = self.new_id();
            fields
                .push(Field::new("unnest", Expr::of_column(id.clone(), lists::item_type("UNNEST", &list)?)));
            added.push((id, list));
        }
        let items = Relation { plan: Plan::Unnest(Box::new(left.plan), added), fields };
        let Relation { plan, fields } = called(items, None, alias.as_ref(), &mut self.room)?;
        refuse_same_name(&earlier, &fields)?;
        Ok(Relation { plan, fields: [earlier, fields].concat() })
    }

    /// With `is_turned`, `keeps` says "left" of the right side.
    fn join(
        &mut self,
        sides: [Relation; 2],
        keeps: Keeps,
        is_turned: bool,
        constraint: &'a JoinConstraint,
    ) -> Result<Relation> {
        let [Relation { plan: one, fields: mut left }, Relation { plan: other, fields: mut right }] = sides;
        refuse_same_name(&left, &right)?;
        let visible =
            |fields: &[Field]| fields.iter().filter(|field| !field.is_merged).cloned().collect::<Vec<_>>();
        let (mut terms, mut shared) = (Vec::new(), Vec::new());
        match constraint {
            JoinConstraint::None => {}
            JoinConstraint::On(condition) => {
                let count = left.len();
                left.append(&mut right);
                let (condition, scope) =
                    self.within(Scope::of(left), |binder| binder.of_one_row("ON", condition))?;
                left = scope.fields;
                right = left.split_off(count);
                terms = expect("ON", &condition, Type::Flag)?.terms();
            }
            JoinConstraint::Using(names) => {
                for name in names {
                    let (None, name) = parts(name)? else { refuse!("USING takes names without their table") };
                    shared.push(name.to_owned());
                }
            }
            JoinConstraint::Natural => {
                let (names, others) = (visible(&left).into_iter().map(|field| field.name), visible(&right));
                shared.extend(names.filter(|name| others.iter().any(|field| is_called(&field.name, name))));
                if shared.is_empty() {
                    refuse!("the tables of this NATURAL JOIN share no column");
                }
            }
            JoinConstraint::UsingAlias(_, alias) => return unknown(&format!("USING (...) AS {alias}")),
        }
        let gives_pairs = !matches!(keeps, Keeps::Matched | Keeps::Unmatched);
        for name in shared {
            let place = |fields: &[Field]| -> Result<usize> {
                match find(fields.iter().filter(|field| !field.is_merged), &name)? {
                    Some(found) => {
                        Ok(fields.iter().position(|field| std::ptr::eq(field, found)).unwrap_or(0))
                    }
                    None => refuse!("USING ({name}) needs that column once in each table"),
                }
            };
            let (at, other_at) = (place(&left)?, place(&right)?);
            self.named.insert(left[at].name.clone());
            let values = [left[at].value.clone(), right[other_at].value.clone()];
            terms.push(Comparison::Equal.of(&values[0], &values[1])?);
            if gives_pairs {
                let value = if keeps == Keeps::Both {
                    logic::coalesce(&values)?
                } else {
                    values[usize::from(is_turned)].clone()
                };
                (left[at].is_merged, right[other_at].is_merged) = (true, true);
                left.insert(at, Field::new(&left[at].name, value));
            }
        }
        let plan = Plan::join(if is_turned { [other, one] } else { [one, other] }, keeps, terms);
        let fields = match (gives_pairs, is_turned) {
            (true, _) => {
                left.append(&mut right);
                left
            }
            (false, false) => left,
            (false, true) => right,
        };
        Ok(self.relation(plan, fields))
    }

    fn table(&mut self, table: &'a TableFactor) -> Result<Relation> {
        self.count_step()?;
        match table {
            TableFactor::Table {
                name,
                alias,
                args,
                with_hints,
                version: None,
                with_ordinality: false,
                partitions,
                json_path: None,
                sample: None,
                index_directives,
                inheritance: None,
            } if with_hints.len() + partitions.len() + index_directives.len() == 0 => {
                let (None, name) = parts(name)? else { return unknown(name) };
                let relation = match args.as_ref().map(|args| (&args.args[..], &args.settings)) {
                    None => self.named_table(name)?,
                    Some(([ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(path))], None))
                        if is_called(name, "read_parquet") =>
                    {
                        let path = self.constant(name, path)?;
                        self.file(&path.only_value()?)?
                    }
                    _ => return unknown(table),
                };
                called(relation, args.is_none().then_some(name), alias.as_ref(), &mut self.room)
            }
            TableFactor::Derived { lateral: false, subquery, alias, sample: None } => {
                self.inner_table(subquery, alias.as_ref())
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => self.joined(table_with_joins),
            TableFactor::UNNEST { with_offset: false, with_ordinality: false, .. } => {
                self.cross(Relation::one_row()?, table)
            }
            other => unknown(other),
        }
    }

    fn inner_table(&mut self, query: &'a ast::Query, alias: Option<&ast::TableAlias>) -> Result<Relation> {
        let table = called(self.query(query)?, None, alias, &mut self.room)?;
        let mut seen = HashMap::new();
        for Field { name, .. } in &table.fields {
            if let Some(other) = seen.insert(name.to_ascii_lowercase(), name) {
                refuse!("a subquery has both `{other}` and `{name}`: give one another name with AS");
            }
        }
        Ok(table)
    }

    fn file(&mut self, path: &Value<'_>) -> Result<Relation> {
        let Some(open) = self.catalog.open else { bail!(Mistake::NoFiles) };
        let Value::Text(path) = path else {
            refuse!("read_parquet takes one file's name in 'single quotes'; join several with UNION ALL");
        };
        Ok(self.stored(&open(path)?))
    }

    fn named_table(&mut self, name: &str) -> Result<Relation> {
        if let Some(place) = self.with.iter().rposition(|table| is_called(&table.alias.name.value, name)) {
            // It sees only the tables that were named before it.
            let later = self.with.split_off(place);
            let relation = self.inner_table(&later[0].query, Some(&later[0].alias));
            self.with.extend(later);
            return relation;
        }
        match self.catalog.tables.iter().find(|(own, _)| is_called(own, name)) {
            Some((_, rows)) => Ok(self.stored(rows)),
            None if name.to_lowercase().ends_with(".parquet") => self.file(&name.into()),
            None => bail!(Mistake::NoTable { name: name.into(), is_any: !self.catalog.tables.is_empty() }),
        }
    }

    fn stored(&mut self, rows: &Arc<dyn RowSource>) -> Relation {
        let (mut columns, mut fields) = (Vec::new(), Vec::new());
        for (name, kind) in rows.schema().iter() {
            let id = self.new_id();
            fields.push(Field::new(name.as_str(), Expr::of_column(id.clone(), Type::of(kind))));
            columns.push((id, name.clone()));
        }
        Relation { plan: Plan::Table { rows: rows.clone(), columns, terms: Vec::new() }, fields }
    }
}
