//! What the names in one `SELECT` mean, and what it has gathered that spans rows.

use std::collections::HashMap;
use std::mem;

use anyhow::Result;
use sqlparser::ast;

use super::{Binder, Field};
use crate::Mistake;
use crate::expr::{self, Expr, Id, Ids};
use crate::plan::aggregate::Aggregate;
use crate::plan::window::Window;

/// An aggregate, a window function or an `unnest` stands in its expression as a column, which a later
/// step adds. So the columns that an expression reads tell whether it has one.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub fields: Vec<Field>,
    /// The names given with `AS` so far.
    pub aliases: Vec<Field>,
    /// In `HAVING`, an alias hides any column but these, which are grouped.
    pub grouped: Option<Ids>,
    pub named_windows: &'a [ast::NamedWindowDefinition],
    pub aggregates: Vec<(Id, Aggregate)>,
    pub windows: Vec<(Id, Window)>,
    pub unnested: Vec<(Id, Expr)>,
    /// In a subquery that may have them, the values that it takes from the query around it.
    pub captured: Option<Vec<(Id, Expr)>>,
    /// In the list of a `SELECT`: which of its columns `COLUMNS(...)` now stands for, and all of them.
    pub each_column: Option<(usize, Vec<Field>)>,
}

pub(super) fn is_called(name: &str, other: &str) -> bool {
    name.eq_ignore_ascii_case(other)
}

/// The names that columns have been given, each with the last number that was put after it.
#[derive(Default)]
pub(crate) struct Names(HashMap<String, usize>);

impl Names {
    /// The first that is not given yet: the name, or else `other`, `name_1`, `name_2`... if it is allowed.
    pub fn free(
        &mut self,
        name: &str,
        mut other: Option<String>,
        is_allowed: impl Fn(&str) -> bool,
    ) -> String {
        let mut free = name.to_owned();
        while self.0.contains_key(&free) || free != name && !is_allowed(&free) {
            free = other.take().unwrap_or_else(|| {
                let number = self.0.entry(name.into()).or_default();
                *number += 1;
                format!("{name}_{number}")
            });
        }
        self.0.insert(free.clone(), 0);
        free
    }
}

/// The one of these that has the name. Case matters only if it tells them apart.
pub(super) fn find<'f>(fields: impl IntoIterator<Item = &'f Field>, name: &str) -> Result<Option<&'f Field>> {
    let mut found: Vec<_> = fields.into_iter().filter(|field| is_called(&field.name, name)).collect();
    if found.iter().all(|field| field.table == found[0].table) && found.iter().any(|field| field.name == name)
    {
        found.retain(|field| field.name == name);
    }
    match found
        .iter()
        .find(|field| field.value != found[0].value)
        .map(|other| (&found[0].table, &other.table))
    {
        Some((Some(one), Some(other))) if one != other => {
            refuse!("`{name}` could be of two tables: write {one}.{name} or {other}.{name}")
        }
        Some(_) => refuse!("two columns are called `{name}`: give one another name with AS"),
        None => Ok(found.first().copied()),
    }
}

impl Scope<'_> {
    pub fn of(fields: Vec<Field>) -> Self {
        Self { fields, ..Self::default() }
    }

    /// Those that `*` or `table.*` stands for.
    pub(crate) fn fields_of(&self, table: Option<&str>) -> Vec<&Field> {
        let is_wanted = |field: &&Field| match table {
            Some(table) => field.table.as_ref().is_some_and(|own| is_called(own, table)),
            None => !field.is_merged,
        };
        self.fields.iter().filter(is_wanted).collect()
    }

    fn own(&self, table: Option<&str>, name: &str) -> Result<Option<Field>> {
        let alias = || find(self.aliases.iter().filter(|_| table.is_none()), name);
        let is_hidden = |field: &Field| {
            self.grouped.as_ref().is_some_and(|grouped| !expr::ids([&field.value]).is_subset(grouped))
        };
        Ok(match find(self.fields_of(table), name)? {
            Some(field) if is_hidden(field) => alias()?.or(Some(field)),
            Some(field) => Some(field),
            None => alias()?,
        }
        .cloned())
    }

    pub(crate) fn has_aggregate(&self, value: &Expr) -> bool {
        let ids = expr::ids([value]);
        self.aggregates.iter().any(|(id, _)| ids.contains(id))
    }

    /// Whether it has a window function or an `unnest`, which come after the grouping.
    pub(crate) fn comes_late(&self, value: &Expr) -> bool {
        let ids = expr::ids([value]);
        let late = self.windows.iter().map(|(id, _)| id).chain(self.unnested.iter().map(|(id, _)| id));
        late.into_iter().any(|id| ids.contains(id))
    }

    /// Fails if `user`, which is worked out before the windows, is given one.
    pub(crate) fn before_windows(&self, user: &str, value: Expr) -> Result<Expr> {
        if self.comes_late(&value) {
            refuse!(
                "{user} cannot have a function with OVER, or unnest: test the first with QUALIFY, \
                 or SELECT either in a subquery"
            );
        }
        Ok(value)
    }

    /// Fails if `user`, which is worked out for each row by itself, is given what spans rows.
    pub(crate) fn before_groups(&self, user: &str, value: Expr) -> Result<Expr> {
        if self.has_aggregate(&value) {
            refuse!(
                Subquery; "{user} is about one row, so it cannot have an aggregate: put that in a subquery,"
            );
        }
        self.before_windows(user, value)
    }
}

impl<'a> Binder<'a> {
    /// Does the work in another scope, and hands that back.
    pub(super) fn within<T>(
        &mut self,
        scope: Scope<'a>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Scope<'a>)> {
        self.around.push(mem::replace(&mut self.scope, scope));
        let result = work(self)?;
        let outer = self.around.pop().unwrap_or_default();
        Ok((result, mem::replace(&mut self.scope, outer)))
    }

    pub(super) fn of_one_row(&mut self, user: &str, expr: &'a ast::Expr) -> Result<Expr> {
        let value = self.expression(expr)?;
        self.scope.before_groups(user, value)
    }

    /// The column or alias of this name, in this query or one around it.
    pub(super) fn field(&mut self, table: Option<&str>, name: &str) -> Result<Field> {
        if let Some(field) = self.look_up(table, name)? {
            self.named.insert(field.name.clone());
            return Ok(field);
        }
        if self.around.iter().any(|scope| matches!(scope.own(table, name), Ok(Some(_)))) {
            refuse!(
                "`{name}` is of an outer query. Only a subquery that is a single SELECT can name it, \
                 and not in its FROM: move the test to its WHERE, or write a JOIN"
            );
        }
        let scopes = self.around.iter().chain([&self.scope]);
        let mut fields: Vec<_> = scopes.flat_map(|scope| scope.fields_of(table)).collect();
        match table {
            Some(table) if fields.is_empty() => refuse!("no table is called `{table}` here"),
            Some(_) => {}
            None if fields.is_empty() => refuse!(From; "there is no column `{name}`:"),
            None => fields.extend(&self.scope.aliases),
        }
        Err(Mistake::no_column(name, fields.iter().map(|field| field.name.as_str())))
    }

    fn look_up(&mut self, table: Option<&str>, name: &str) -> Result<Option<Field>> {
        let own = self.scope.own(table, name)?;
        if own.is_some() || self.scope.captured.is_none() {
            return Ok(own);
        }
        let inner = mem::replace(&mut self.scope, self.around.pop().unwrap_or_default());
        let found = self.look_up(table, name)?;
        self.around.push(mem::replace(&mut self.scope, inner));
        let Some(field) = found else { return Ok(None) };
        let id = self.new_id();
        let id = share(self.scope.captured.get_or_insert_default(), id, field.value.clone());
        Ok(Some(Field { value: Expr::of_column(id, field.value.kind.clone()), ..field }))
    }
}

/// The id of the item in the list, to which it is added with the new id unless it is there.
pub(super) fn share<T: PartialEq>(list: &mut Vec<(Id, T)>, new: Id, item: T) -> Id {
    if let Some((id, _)) = list.iter().find(|(_, own)| *own == item) {
        return id.clone();
    }
    list.push((new.clone(), item));
    new
}
