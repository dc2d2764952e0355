//! From text to sqlparser's syntax tree, with operators that bind as they do in DuckDB.

use std::any::TypeId;

use anyhow::Result;
use sqlparser::ast::{Expr, Query, Statement, UnaryOperator};
use sqlparser::dialect::{Dialect, GenericDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

/// How deep brackets and `CASE` may nest.
const NESTING: usize = 100;

/// The most words, numbers and signs. It bounds the depth of the tree, and so the stack.
const TOKENS: usize = 200_000;

/// Of `||`, `&`, `~` and the like.
const OTHER: u8 = 22;
const POWER: u8 = 45;
const SIGN: u8 = 47;

#[derive(Debug)]
struct Grammar;

macro_rules! supports {
    ($($feature:ident)*) => {
        $(fn $feature(&self) -> bool {
            true
        })*
    };
}

impl Dialect for Grammar {
    fn dialect(&self) -> TypeId {
        TypeId::of::<GenericDialect>()
    }

    fn is_identifier_start(&self, c: char) -> bool {
        c.is_alphabetic() || c == '_'
    }

    fn is_identifier_part(&self, c: char) -> bool {
        c.is_alphanumeric() || c == '_' || c == '$'
    }

    supports! {
        allow_extract_single_quotes supports_array_typedef_with_brackets supports_bitwise_shift_operators
        supports_comma_separated_trim supports_cte_materialization supports_filter_during_aggregation
        supports_from_first_select supports_group_by_expr supports_left_associative_joins_without_parens
        supports_limit_comma supports_nested_comments supports_notnull_operator
        supports_numeric_literal_underscores supports_order_by_all supports_select_wildcard_except
        supports_select_wildcard_exclude supports_select_wildcard_ilike supports_select_wildcard_rename
        supports_select_wildcard_replace supports_string_escape_constant supports_trailing_commas
        supports_window_clause_named_window_reference supports_window_function_null_treatment_arg
    }

    fn prec_value(&self, precedence: Precedence) -> u8 {
        match precedence {
            Precedence::Eq => 19,
            Precedence::Between | Precedence::Like => 20,
            Precedence::Xor | Precedence::Ampersand | Precedence::Caret | Precedence::Pipe => OTHER,
            other => GenericDialect.prec_value(other),
        }
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        use Token::*;
        match parser.peek_token_ref().token {
            Caret => Some(Ok(POWER)),
            StringConcat
            | CaretAt
            | Tilde
            | TildeAsterisk
            | ExclamationMarkTilde
            | ExclamationMarkTildeAsterisk
            | DoubleTilde
            | DoubleTildeAsterisk
            | ExclamationMarkDoubleTilde
            | ExclamationMarkDoubleTildeAsterisk => Some(Ok(OTHER)),
            _ => None,
        }
    }

    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        let (op, precedence) = match &parser.peek_token_ref().token {
            Token::Plus => (UnaryOperator::Plus, SIGN),
            Token::Minus => (UnaryOperator::Minus, SIGN),
            Token::Tilde => (UnaryOperator::BitwiseNot, OTHER),
            Token::Word(word) if word.keyword == Keyword::NOT => {
                (UnaryOperator::Not, self.prec_value(Precedence::UnaryNot))
            }
            _ => return None,
        };
        parser.advance_token();
        Some(parser.parse_subexpr(precedence).map(|expr| Expr::UnaryOp { op, expr: Box::new(expr) }))
    }
}

fn tokens(text: &str) -> Result<Vec<TokenWithSpan>> {
    let read = match Tokenizer::new(&Grammar, text).tokenize_with_location() {
        Ok(read) => read,
        Err(error) => refuse!("{error}"),
    };
    let (mut tokens, mut depth, mut count) = (Vec::<TokenWithSpan>::new(), 0usize, 0);
    for TokenWithSpan { token, span } in read {
        count += usize::from(!matches!(token, Token::Whitespace(_)));
        let keyword = if let Token::Word(word) = &token { word.keyword } else { Keyword::NoKeyword };
        if matches!(token, Token::LParen | Token::LBracket) || keyword == Keyword::CASE {
            depth += 1;
        } else if matches!(token, Token::RParen | Token::RBracket) || keyword == Keyword::END {
            depth = depth.saturating_sub(1);
        }
        match (&token, tokens.last_mut()) {
            _ if depth > NESTING => refuse!("brackets and CASE may nest {NESTING} deep at most"),
            _ if count > TOKENS => refuse!("SQL may have {TOKENS} words and signs at most"),
            (Token::Char(quote @ ('‘' | '’' | '“' | '”' | '„')), _) => {
                refuse!("{quote} is a typographic quote{}: text goes in 'plain single quotes'", span.start)
            }
            _ if keyword == Keyword::GLOB => refuse!("write LIKE with % and _ in place of GLOB"),
            (Token::Mul, Some(last)) if last.token == Token::Mul => last.token = Token::Caret,
            // sqlparser would take it for a new name of the column.
            (Token::Word(word), _)
                if word.quote_style.is_none() && word.value.eq_ignore_ascii_case("isnull") =>
            {
                tokens.extend(["IS", "NULL"].map(|word| TokenWithSpan::new(Token::make_keyword(word), span)));
            }
            _ => tokens.push(TokenWithSpan::new(token, span)),
        }
    }
    Ok(with_select(tokens))
}

/// `FROM t WHERE ...` stands for `SELECT * FROM ...`. sqlparser knows that only without clauses.
fn with_select(mut tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    use Keyword::{EXCEPT, FROM, INTERSECT, SELECT, UNION};
    // For each open bracket: whether a word has come yet, and the place of a FROM that came first.
    let (mut open, mut places) = (vec![(false, None)], Vec::new());
    for (place, TokenWithSpan { token, .. }) in tokens.iter().enumerate() {
        let last = open.len() - 1;
        let (has_begun, from) = &mut open[last];
        match token {
            Token::Whitespace(_) => continue,
            Token::Word(word) if word.keyword == FROM && !*has_begun => *from = Some(place),
            Token::Word(word) if word.keyword == SELECT => *from = None,
            Token::Word(word) if [UNION, INTERSECT, EXCEPT].contains(&word.keyword) => {
                places.extend(from.take())
            }
            _ => {}
        }
        *has_begun = true;
        match token {
            Token::LParen => open.push((false, None)),
            Token::RParen if last > 0 => places.extend(open.remove(last).1),
            _ => {}
        }
    }
    places.extend(open[0].1);
    places.sort_unstable();
    for place in places.into_iter().rev() {
        let added = [Token::make_keyword("SELECT"), Token::Mul]
            .map(|token| TokenWithSpan::new(token, tokens[place].span));
        tokens.splice(place..place, added);
    }
    tokens
}

fn parser_of(tokens: &[TokenWithSpan]) -> Parser<'static> {
    Parser::new(&Grammar).with_recursion_limit(10 * NESTING).with_tokens_with_locations(tokens.to_vec())
}

/// sqlparser tries a faulty subquery again as something else, and then blames its first words.
fn fault_in_subquery(tokens: &[TokenWithSpan]) -> Option<ParserError> {
    let mut starts = Vec::new();
    for (place, TokenWithSpan { token, .. }) in tokens.iter().enumerate() {
        if *token == Token::LParen {
            starts.push(place + 1);
        } else if *token == Token::RParen {
            let mut parser = parser_of(&tokens[starts.pop()?..=place]);
            if parser.peek_one_of_keywords(&[Keyword::SELECT, Keyword::WITH]).is_some()
                && let Err(fault) = parser.parse_query().and_then(|_| parser.expect_token(&Token::RParen))
            {
                return Some(fault);
            }
        }
    }
    None
}

fn parse<T>(text: &str, step: impl FnOnce(&mut Parser) -> Result<T, ParserError>) -> Result<T> {
    let tokens = tokens(text)?;
    match step(&mut parser_of(&tokens)).map_err(|fault| fault_in_subquery(&tokens).unwrap_or(fault)) {
        Ok(parsed) => Ok(parsed),
        Err(ParserError::RecursionLimitExceeded) => {
            refuse!("operators may nest {} deep at most", 10 * NESTING)
        }
        Err(ParserError::ParserError(cause) | ParserError::TokenizerError(cause)) => refuse!("{cause}"),
    }
}

pub(super) fn query(text: &str) -> Result<Box<Query>> {
    let mut statements = parse(text, |parser| {
        let statements = parser.parse_statements()?;
        // It stops at an END that closes nothing.
        parser.expect_token(&Token::EOF).map(|_| statements)
    })?;
    match (statements.pop(), statements.is_empty()) {
        (Some(Statement::Query(query)), true) => Ok(query),
        (_, false) => refuse!("give one query at a time"),
        _ => refuse!("a query begins with SELECT or WITH"),
    }
}

pub(super) fn expression(text: &str, what: &str, missing: &str) -> Result<Expr> {
    match parse(text, |parser| Ok((parser.parse_expr()?, parser.next_token())))? {
        (condition, next) if next.token == Token::EOF => Ok(condition),
        (_, next) => refuse!("there is more after the {what}, from `{next}` on: is {missing} missing?"),
    }
}
