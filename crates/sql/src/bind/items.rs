//! The list after `SELECT`: the result's columns and their headings.

use anyhow::Result;
use sqlparser::ast::{self, SelectItem};

use super::query::unbracketed;
use super::scope::{find, is_called};
use super::{Binder, COLUMNS, Field, unknown};
use crate::Mistake;
use crate::expr::Expr;
use crate::functions::{self, texts};
use crate::types::Type;
use crate::value::Value;

/// What a column without a name is called.
pub(super) fn heading(expr: &ast::Expr) -> String {
    let text = unbracketed(expr).to_string();
    if is_called(&text, "count(*)") { "len".into() } else { text }
}

/// The table, if there is one, and the column.
pub(super) fn parts(name: &ast::ObjectName) -> Result<(Option<&str>, &str)> {
    match name.0.iter().map(|part| Some(part.as_ident()?.value.as_str())).collect::<Vec<_>>()[..] {
        [Some(column)] => Ok((None, column)),
        [table @ Some(_), Some(column)] => Ok((table, column)),
        _ => unknown(name),
    }
}

/// The fields for whose names a test of text is true.
fn matching(fields: Vec<Field>, test: impl Fn(&Expr) -> Result<Expr>) -> Result<Vec<Field>> {
    let mut found = Vec::new();
    for field in fields {
        let passes = test(&Expr::constant(field.name.as_str(), Type::Text))?.only_value()?;
        found.extend((passes == Value::Flag(true)).then_some(field));
    }
    Ok(found)
}

impl<'a> Binder<'a> {
    pub(super) fn outputs(&mut self, select: &'a ast::Select) -> Result<Vec<Field>> {
        let mut outputs = Vec::new();
        if matches!(select.flavor, ast::SelectFlavor::FromFirstNoSelect) {
            outputs = self.all_of(None)?;
        }
        for item in &select.projection {
            outputs.extend(match item {
                SelectItem::UnnamedExpr(expr) => self.item(expr)?,
                SelectItem::ExprWithAlias { expr, alias } => {
                    let fields: Vec<_> = self
                        .item(expr)?
                        .into_iter()
                        .map(|field| Field::new(&alias.value, field.value))
                        .collect();
                    self.scope.aliases.extend_from_slice(&fields);
                    fields
                }
                SelectItem::Wildcard(options) => self.wildcard(None, options)?,
                SelectItem::QualifiedWildcard(
                    ast::SelectItemQualifiedWildcardKind::ObjectName(name),
                    options,
                ) => match parts(name)? {
                    (None, table) => self.wildcard(Some(table), options)?,
                    _ => return unknown(item),
                },
                other => return unknown(other),
            });
            if outputs.len() > COLUMNS {
                break;
            }
        }
        if outputs.len() > COLUMNS {
            refuse!("a SELECT may have {COLUMNS} columns at most: name those that you need");
        } else if outputs.is_empty() {
            refuse!("SELECT is left with no column");
        }
        Ok(outputs)
    }

    /// One column, or one for each that its `COLUMNS(...)` stands for.
    fn item(&mut self, expr: &'a ast::Expr) -> Result<Vec<Field>> {
        match unbracketed(expr) {
            ast::Expr::Identifier(name) => return Ok(vec![self.field(None, &name.value)?]),
            ast::Expr::CompoundIdentifier(names) if names.len() == 2 => {
                return Ok(vec![self.field(Some(&names[0].value), &names[1].value)?]);
            }
            _ => {}
        }
        let mut fields = Vec::new();
        loop {
            self.scope.each_column = Some((fields.len(), Vec::new()));
            let value = self.expression(expr)?;
            let (index, all) = self.scope.each_column.take().unwrap_or_default();
            fields.push(Field::new(
                all.get(index).map_or_else(|| heading(expr), |field| field.name.clone()),
                value,
            ));
            if fields.len() >= all.len() {
                return Ok(fields);
            }
        }
    }

    /// `COLUMNS(*)` or `COLUMNS('regular expression')`
    pub(super) fn each_column(&mut self, argument: &'a ast::FunctionArgExpr) -> Result<Expr> {
        let Some((index, _)) = self.scope.each_column.take().filter(|(_, earlier)| earlier.is_empty()) else {
            refuse!("COLUMNS may stand only in the list after SELECT, once in an item");
        };
        let all = match argument {
            ast::FunctionArgExpr::Wildcard => self.all_of(None)?,
            ast::FunctionArgExpr::WildcardWithOptions(options) => self.wildcard(None, options)?,
            ast::FunctionArgExpr::Expr(pattern) => {
                let pattern = self.constant("COLUMNS", pattern)?;
                matching(self.all_of(None)?, |name| {
                    functions::named("regexp_matches", &[name.clone(), pattern.clone()])
                })?
            }
            other => return unknown(other),
        };
        let Some(value) = all.get(index).map(|field| field.value.clone()) else {
            refuse!("COLUMNS({argument}) is no column")
        };
        self.named.insert(all[index].name.clone());
        self.scope.each_column = Some((index, all));
        Ok(value)
    }

    fn all_of(&self, table: Option<&str>) -> Result<Vec<Field>> {
        match (self.scope.fields_of(table), table) {
            (fields, _) if !fields.is_empty() => Ok(fields.into_iter().cloned().collect()),
            (_, Some(table)) => refuse!("no table is called `{table}` here"),
            _ => refuse!(From; "* stands for no column:"),
        }
    }

    fn wildcard(
        &mut self,
        table: Option<&str>,
        options: &'a ast::WildcardAdditionalOptions,
    ) -> Result<Vec<Field>> {
        let ast::WildcardAdditionalOptions {
            wildcard_token: _,
            opt_ilike,
            opt_exclude,
            opt_except,
            opt_replace,
            opt_rename,
            opt_alias,
        } = options;
        if opt_alias.is_some() {
            return unknown(&format!("*{options}"));
        }
        let mut fields = self.all_of(table)?;
        if let Some(like) = opt_ilike {
            let pattern = Expr::constant(like.pattern.as_str(), Type::Text);
            fields = matching(fields, |name| texts::like(name, &pattern, None, true))?;
        }
        let missing = |name: &str, fields: &[Field]| {
            Mistake::no_column(name, fields.iter().map(|field| field.name.as_str()))
        };
        let mut left_out = match opt_exclude {
            None => Vec::new(),
            Some(ast::ExcludeSelectItem::Single(name)) => vec![parts(name)?],
            Some(ast::ExcludeSelectItem::Multiple(names)) => {
                names.iter().map(parts).collect::<Result<_>>()?
            }
        };
        let excepted = opt_except
            .iter()
            .flat_map(|names| [&names.first_element].into_iter().chain(&names.additional_elements));
        left_out.extend(excepted.map(|name| (None, name.value.as_str())));
        for (table, name) in left_out {
            let is_of_table = |field: &Field| {
                table.is_none_or(|table| field.table.as_ref().is_some_and(|own| is_called(own, table)))
            };
            if fields.extract_if(.., |field| is_called(&field.name, name) && is_of_table(field)).count() == 0
            {
                match table {
                    Some(table) => {
                        refuse!("* has no `{table}.{name}`: after USING, leave out the table's name")
                    }
                    None => return Err(missing(name, &fields)),
                }
            }
        }
        let place = |name: &str, fields: &[Field]| {
            let found = find(fields, name)?
                .and_then(|found| fields.iter().position(|field| std::ptr::eq(field, found)));
            found.ok_or_else(|| missing(name, fields))
        };
        for new in opt_replace.iter().flat_map(|replace| &replace.items) {
            let place = place(&new.column_name.value, &fields)?;
            fields[place].value = self.expression(&new.expr)?;
        }
        let renamed = match opt_rename {
            None => &[][..],
            Some(ast::RenameSelectItem::Single(one)) => std::slice::from_ref(one),
            Some(ast::RenameSelectItem::Multiple(all)) => all,
        };
        let places =
            renamed.iter().map(|new| place(&new.ident.value, &fields)).collect::<Result<Vec<_>>>()?;
        places
            .into_iter()
            .zip(renamed)
            .for_each(|(place, new)| fields[place].name.clone_from(&new.alias.value));
        Ok(fields)
    }
}
