"""Random queries and conditions over `puzzles` and `findings`, each with only one right answer.

So whatever depends on the order of rows gets a unique last key, and a sum of reals, whose last
digits depend on that order, is never compared or sorted by.
"""

import random

COLUMNS = {
    "whole": ["clues", "line", "candidates", "sequence", "rank0_eliminations"],
    "real": ["er", "ep", "ed"],
    "text": ["author", "label", "status"],
    "flag": ["exocet", "sk_loop", "msls", "rank0", "symmetry"],
}
CONSTANTS = {
    "whole": ["0", "1", "2", "3", "-1", "-7", "11", "21", "22", "100"],
    "decimal": ["0.5", "1.0", "2.5", "-1.5", "10.5", "11.2", "0.25", "10.85", "100.0"],
    "real": ["1e1", "1.05e1", "-2.5e0"],
    "text": ["'tarek'", "'GP'", "''", "'e'", "'n1'", "'Zoë'", "'it''s'", "'ok'"],
    "flag": ["true", "false"],
}
COMPARISONS = ["=", "<>", "<", "<=", ">", ">=", "!="]

# In a form, {w}, {d}, {r}, {n}, {t} and {f} are a whole number, an exact decimal, a real, any number,
# a text and a flag; {x} is of one type that is picked for the form; {c} is a comparison; {k} is 0 to 4.
# Nothing is bracketed unless chance has it, so the operators' precedence is tested too.
ANY_TYPE = [
    "coalesce({x}, {x})",
    "nullif({x}, {x})",
    "CASE WHEN {f} THEN {x} ELSE {x} END",
    "CASE WHEN {f} THEN {x} WHEN {f} THEN {x} END",
    "CASE {w} WHEN {w} THEN {x} ELSE {x} END",
    "greatest({x}, {x})",
    "least({x}, {x}, {x})",
    "if({f}, {x}, NULL)",
    "[{x}, {x}][{k}]",
]
FORMS = {
    "whole": [
        *["{w} + {w}", "{w} - {w}", "{w} * {k}", "{w} // {w}", "{w} % {w}", "- {w}", "abs({w})", "sign({n})"],
        *["({w} & {w})", "({w} | {k})", "length({t})", "strpos({t}, {t})", "({f})::INT", "CAST({n} AS INT)"],
        *["round({w}, -1)", "TRY_CAST({t} AS INT)", "position({t} IN {t})", "len(string_split({t}, 'e'))"],
    ],
    "decimal": [
        *["{d} + {w}", "{d} - {d}", "{w} * {d}", "- {d}", "round({d})", "round({d}, 1)", "floor({d})"],
        *["ceil({d})", "trunc({d})", "abs({d})", "({n})::DECIMAL(9, 2)", "{d} % 3"],
    ],
    "real": [
        *["{r} + {n}", "{n} - {r}", "{r} * {n}", "({n} / {n})", "- {r}", "abs({r})", "round({r})", "{r} % 2"],
        *["round({r}, {k})", "floor({r})", "ceil({r})", "trunc({r})", "sqrt(abs({n}))", "({n})::DOUBLE"],
        *["({n} ^ 2)", "power({k}, {k})"],
    ],
    "text": [
        *[
            "{t} || {t}",
            "{t} || ({w})",
            "concat({t}, {w}, {f})",
            "upper({t})",
            "lower({t})",
            "left({t}, {w})",
        ],
        *["right({t}, {w})", "substr({t}, {k})", "substring({t} FROM {k} FOR {k})", "replace({t}, {t}, {t})"],
        *[
            "trim({t}, 'ek')",
            "lpad({t}, {k}, '.')",
            "reverse({t})",
            "({w})::TEXT",
            "({f})::TEXT",
            "({r})::TEXT",
        ],
        *[
            "split_part({t}, 'e', {k})",
            "regexp_replace({t}, '[aeiou]', '_', 'g')",
            "concat_ws('-', {t}, {t})",
        ],
        *["regexp_extract({t}, '\\d+')", "({t})[{k}:3]"],
    ],
    "flag": [
        *["{f} AND {f}", "{f} OR {f}", "NOT {f}", "{n} {c} {n}", "({x}) {c} ({x})"] * 3,
        *["{n} {c} {n} {c} {n}", "{x} IS NULL", "{x} IS NOT NULL", "{f} IS TRUE", "{f} IS NOT FALSE"],
        *["{x} IS DISTINCT FROM {x}", "{x} IS NOT DISTINCT FROM {x} AND {f}", "{n} BETWEEN {n} AND {n}"],
        *[
            "{t} NOT BETWEEN {t} AND {t}",
            "{x} IN ({x}, {x})",
            "{n} NOT IN ({n}, {n}, NULL)",
            "{t} LIKE '%e_%'",
        ],
        *["{n} IN (1, 2, 10.5, 11, 11.2, 21, 22, 23, 24, 25)", "{t} NOT ILIKE 'g%'", "contains({t}, {t})"],
        *["{t} SIMILAR TO '[a-t]+'", "starts_with({t}, {t})", "regexp_matches({t}, 'n1.')", "({w})::BOOLEAN"],
        *["{w} {c} ANY ([{w}, {w}])", "list_contains([{x}, {x}], {x})"],
    ],
}
# Of no row in particular, and exact.
AGGREGATES = {
    "whole": [
        *["count(*)", "count({y})", "count(DISTINCT {y})", "sum({w})", "sum(DISTINCT {w})", "count_if({f})"],
        *["sum(-1)", "bit_or({w})"],
    ],
    "decimal": ["sum({d})", "sum(1.0)"],
    "real": ["median({w})"],
    "text": [],
    "flag": ["bool_and({f})", "bool_or({f})"],
}
OF_ANY_TYPE = ["min({x})", "max({x})", "arg_max({x}, {key})", "quantile_disc({x}, 0.3)"]
IN_ORDER = ["first({x} ORDER BY {order})", "last({x} ORDER BY {order})"]
INEXACT = [
    *["avg({n})", "sum({r})", "median({r})", "quantile_cont({r}, 0.9)", "stddev({w})", "var_pop({w})"],
    *["covar_samp({w}, {w})", "avg(DISTINCT {w})"],
]
RANKS = ["rank()", "dense_rank()", "percent_rank()", "cume_dist()"]
BY_PLACE = [
    *["row_number()", "ntile(4)", "lag({y})", "lead({x}, {k}, {x})", "first_value({y})", "last_value({y})"],
    "nth_value({y}, 2)",
]
KINDS = {"w": "whole", "d": "decimal", "r": "real", "t": "text", "f": "flag"}


class Maker:
    """Makes SQL. `leaves` gives, for each type, what may stand as a column."""

    def __init__(self, rng, leaves=None, key="line", table="puzzles", may_nest=True):
        self.rng, self.key, self.table, self.may_nest = rng, key, table, may_nest
        self.leaves = leaves or {kind: [f"{name}" for name in names] for kind, names in COLUMNS.items()}

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, share):
        return self.rng.random() < share

    def some(self, make, least=1, most=3):
        return [make() for _ in range(self.rng.randint(least, most))]

    def kind(self):
        return self.pick(*KINDS.values())

    def fill(self, form, depth=1, kind=None):
        kind, maker = kind or self.kind(), self
        special = {
            "x": lambda: self.value(kind, depth),
            "y": lambda: self.value(self.kind(), depth),
            "n": lambda: self.value(self.pick("whole", "decimal", "real"), depth),
            "c": lambda: self.pick(*COMPARISONS),
            "k": lambda: self.rng.randint(0, 4),
            "key": lambda: self.key,
            "order": lambda: self.order(unique=True),
        }

        class Parts:
            def __getitem__(self, name):
                return special[name]() if name in special else maker.value(KINDS[name], depth)

        return form.format_map(Parts())

    def column(self, kind=None):
        return self.pick(*self.leaves[kind or self.pick(*(kind for kind, own in self.leaves.items() if own))])

    def value(self, kind, depth=2):
        if depth == 0 or self.chance(0.25):
            is_column = self.leaves.get(kind) and self.chance(0.7)
            return self.column(kind) if is_column else self.pick(*CONSTANTS[kind])
        if self.may_nest and self.chance(0.04):
            return self.subquery(kind)
        if self.chance(0.2):
            return self.fill(self.pick(*ANY_TYPE), depth - 1, kind)
        text = self.fill(self.pick(*FORMS[kind]), depth - 1)
        return f"({text})" if self.chance(0.5) else text

    def varying(self):
        """An expression that is no constant."""
        kind = self.pick(*(kind for kind, own in self.leaves.items() if own))
        return self.pick(self.column(kind), f"coalesce({self.column(kind)}, {self.value(kind, 1)})")

    def direction(self):
        return self.pick("", " ASC", " DESC", " DESC") + self.pick("", "", " NULLS FIRST", " NULLS LAST")

    def order(self, unique):
        keys = [*self.some(self.varying, 1 - unique, 2), *[self.key] * unique]
        return ", ".join(key + self.direction() for key in keys)

    def where(self, word="WHERE", share=0.5):
        return f" {word} {self.value('flag')}" if self.chance(share) else ""

    def aggregate(self, kind):
        flat = Maker(self.rng, self.leaves, self.key, may_nest=False)
        form = self.pick(*AGGREGATES[kind], *OF_ANY_TYPE, *IN_ORDER)
        return flat.fill(form, 1, kind) + (f" FILTER (WHERE {flat.value('flag', 1)})" * self.chance(0.2))

    def subquery(self, kind):
        own = {kind: [f"inner_.{name}" for name in names] for kind, names in COLUMNS.items()}
        inner = Maker(self.rng, own, "inner_.line", may_nest=False)
        shared = self.pick(*COLUMNS)
        tie = f"{inner.column(shared)} {self.pick('=', '=', '<', '<>')} {self.table}.{self.pick(*COLUMNS[shared])}"
        rest = f"FROM puzzles inner_ WHERE {self.pick(tie, tie, 'true')} AND ({inner.value('flag', 1)})"
        forms = [
            f"(SELECT {inner.aggregate(kind)} {rest})",
            f"(SELECT {inner.value(kind, 1)} {rest} ORDER BY {inner.order(unique=True)} LIMIT 1)",
        ]
        if kind == "flag":
            test = self.pick("IN", "NOT IN", "> ANY", "<= ALL", "<> ALL")
            forms += [f"EXISTS (SELECT 1 {rest})", f"NOT EXISTS (SELECT * {rest})"]
            forms += [f"{self.value(shared, 0)} {test} (SELECT {inner.column(shared)} {rest})"] * 2
        return self.pick(*forms)

    def window(self):
        partition = f"PARTITION BY {self.varying()} " * self.chance(0.6)
        bounds = [
            self.pick("UNBOUNDED PRECEDING", "3 PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING"),
            self.pick("UNBOUNDED FOLLOWING", "40 FOLLOWING", "2 FOLLOWING", "CURRENT ROW", "1 PRECEDING"),
        ]
        frame = " BETWEEN {} AND {}".format(*bounds)
        unique, tied = f"ORDER BY {self.order(unique=True)}", f"ORDER BY {self.order(unique=False)}"
        by_value = f"ORDER BY {self.column('whole')}{self.direction()} RANGE{frame}"
        forms = [*AGGREGATES["whole"], *AGGREGATES["flag"], *OF_ANY_TYPE[:2], *INEXACT[:3]]
        function, order = self.pick(
            (self.pick(*RANKS), tied),
            (self.pick(*BY_PLACE), unique + self.pick("", f" ROWS{frame}")),
            (self.pick(*forms), self.pick("", tied, unique, f"{unique} ROWS{frame}")),
            (self.pick(*forms), self.pick(by_value, f"{tied} GROUPS{frame}")),
        )
        return f"{self.fill(function)} OVER ({partition}{order})"


def plain(maker):
    items = ", ".join(maker.some(lambda: maker.value(maker.kind(), 3)))
    limit = maker.pick("", " LIMIT 7", " LIMIT 5 OFFSET 3")
    return f"SELECT line, {items} FROM puzzles{maker.where()} ORDER BY {maker.order(unique=True)}{limit}"


def distinct(maker):
    items = ", ".join(maker.some(maker.varying))
    return maker.pick(
        f"SELECT DISTINCT {items} FROM puzzles{maker.where()}",
        f"SELECT DISTINCT {items} FROM puzzles ORDER BY ALL DESC",
        f"SELECT * FROM (SELECT DISTINCT ON ({items}) line FROM puzzles ORDER BY {maker.order(True)}) ORDER BY 1",
    )


def windowed(maker):
    flat = Maker(maker.rng, may_nest=False)
    qualify = f" QUALIFY rank() OVER (PARTITION BY author ORDER BY {flat.order(False)}) <= 3" * flat.chance(
        0.2
    )
    return (
        f"SELECT line, {', '.join(flat.some(flat.window))} FROM puzzles{flat.where()}{qualify} ORDER BY line"
    )


def grouped(maker, source="puzzles"):
    kinds = maker.some(lambda: maker.pick(*COLUMNS), 0, 2)
    keys = [
        maker.pick(maker.column(kind), f"nullif({maker.column(kind)}, {maker.value(kind, 0)})")
        for kind in kinds
    ]
    leaves = {kind: [maker.aggregate(kind)] for kind in KINDS.values()}
    for kind, key in zip(kinds, keys, strict=True):
        leaves[kind].append(key)
    after = Maker(maker.rng, leaves, f"min({maker.key})", may_nest=False)
    extra = [
        maker.fill(maker.pick(*INEXACT)),
        maker.fill("string_agg({t}, '|' ORDER BY {order})"),
        maker.fill("list({y} ORDER BY {order})"),
        "100.0 * count(*) / sum(count(*)) OVER ()",
        after.window(),
        maker.column(),
    ]
    items = [*keys, "count(*)", *after.some(lambda: after.value(after.kind(), 1)), maker.pick(*extra)]
    numbers = ", ".join(str(place + 1) for place in range(len(keys)))
    by = f" GROUP BY {maker.pick(', '.join(keys), numbers)}" * bool(keys)
    order = f" ORDER BY {after.order(unique=True)}" * maker.chance(0.5)
    return f"SELECT {', '.join(items)} FROM {source}{maker.where()}{by}{after.where('HAVING', 0.3)}{order}"


def joined(maker):
    both = {kind: [f"{side}.{name}" for name in names for side in "ab"] for kind, names in COLUMNS.items()}
    pair, kind = Maker(maker.rng, both, may_nest=False), maker.pick(*COLUMNS)
    one, other = (
        f"(SELECT * FROM puzzles WHERE line % 5 = {maker.rng.randrange(5)}{maker.where('OR', 0.3)})"
        for _ in "ab"
    )
    name = maker.pick(*COLUMNS[kind])
    on = maker.pick(
        f"ON a.{name} = b.{maker.pick(*COLUMNS[kind])}{pair.where('AND')}", f"ON {pair.value('flag')}"
    )
    how = maker.pick("", "LEFT", "RIGHT", "FULL")
    return maker.pick(
        f"SELECT a.line, b.line, {pair.value(kind)} FROM {one} a {how} JOIN {other} b {on}{pair.where()}",
        f"SELECT {name}, a.{name}, b.line FROM {one} a {how} JOIN {other} b USING ({name}){pair.where()}",
        f"SELECT a.line FROM {one} a {maker.pick('SEMI', 'ANTI')} JOIN {other} b {on}",
        f"SELECT count(*), sum(b.line) FROM {one} a, {other} b{pair.where(share=1)}",
        f"SELECT pattern, count(*), max({maker.column()}), sum(len(eliminations)) FROM puzzles {how} JOIN "
        f"(SELECT line, pattern, eliminations FROM findings) USING (line){maker.where()} GROUP BY ALL",
    )


def sets(maker):
    kinds = maker.some(maker.kind, 1, 2)

    def side():
        return f"SELECT {', '.join(maker.value(kind, 1) for kind in kinds)} FROM puzzles{maker.where()}"

    words = maker.some(lambda: maker.pick("UNION", "INTERSECT", "EXCEPT") + maker.pick("", " ALL"), 1, 2)
    order = ", ".join(f"{place + 1}{maker.direction()}" for place in range(len(kinds)))
    return side() + "".join(f" {word} {side()}" for word in words) + f" ORDER BY {order}"


def layered(maker):
    changed = ", ".join(f"{maker.value(kind)} AS {names[-1]}" for kind, names in COLUMNS.items())
    inner = f"SELECT * REPLACE ({changed}) FROM puzzles{maker.where()}"
    if maker.chance(0.3):
        inner += f" ORDER BY {maker.order(unique=True)} LIMIT 60"
    flat = Maker(maker.rng, may_nest=False)
    return maker.pick(f"WITH own AS ({inner}) {grouped(flat, 'own')}", grouped(flat, f"({inner})"))


def query(seed):
    rng = random.Random(seed)
    return rng.choice([plain, plain, distinct, windowed, windowed, grouped, grouped, joined, sets, layered])(
        Maker(rng)
    )


def condition(seed):
    maker = Maker(random.Random(seed))
    return maker.fill(maker.pick(*FORMS["flag"]), 2)
