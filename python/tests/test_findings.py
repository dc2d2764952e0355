"""`show` and `verify` agree with the command, and findings draw themselves."""

import dataclasses
import json
import os
import pickle
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import sudoku_trawl as trawl
from samples import EASTER_MONSTER, ELEV_1, EXAMPLES, FATA_MORGANA, FRAMES, JELLYFISH, bundled

TRUTHS, LINKS = "2789R2457", "89C2 79C68 28C9 r2c45 r4c35 r5c17 r7c13"


def test_all_findings_are_the_commands(command):
    output = command("show", EXAMPLES, "--format=json", "--with=more-exocets", "--patterns", FRAMES)
    expected = [
        (
            shown["line"],
            shown["puzzle"],
            shown["position"],
            one["pattern"],
            one["evidence"],
            one["eliminations"],
        )
        for shown in map(json.loads, output.splitlines())
        for one in shown["findings"]
    ]
    findings = trawl.show(EXAMPLES, all=True, with_="more-exocets", patterns=FRAMES)
    fields = [(f.line, f.puzzle, f.position.line, f.pattern, f.evidence, f.eliminations) for f in findings]
    assert fields == expected and len(fields) > 50


def test_the_text_is_the_commands(command):
    for puzzle in [
        FATA_MORGANA,
        EASTER_MONSTER,
        ELEV_1,
        *bundled("hard.txt", 3),
        *bundled("rare.txt", 3),
    ]:
        findings = trawl.show(puzzle)
        text = "\n\n".join(map(str, [trawl.Position(puzzle), *findings]))
        _, found, rest = command("show", puzzle).partition(text)
        notes = [note.removeprefix("argument 1:1: ").replace("all=True", "--all") for note in findings.notes]
        notes = notes if findings else ["No pattern to show.", *notes]
        assert found and rest.split() == " ".join(notes).split()


def test_the_picture_is_the_commands(command):
    [finding] = trawl.show(FATA_MORGANA, "junior-exocet")
    command("show", FATA_MORGANA, "--pattern=junior-exocet", "-o", "x.png")
    assert (
        finding._repr_svg_()
        == command("show", FATA_MORGANA, "--pattern=junior-exocet", "--format=svg").strip()
    )
    assert finding.png() == Path("x.png").read_bytes()


def test_a_list_draws_its_first_boards_and_keeps_names_as_text():
    # No file on Windows has `<` in its name.
    name = "&lt;b&.txt" if os.name == "nt" else "<b>&.txt"
    Path(name).write_text(f"{FATA_MORGANA}\n" * 8)
    findings = trawl.show(name)
    page = ElementTree.fromstring(f"<div>{findings._repr_html_()}</div>")
    assert len(page.findall("div/{http://www.w3.org/2000/svg}svg")) == 20
    assert f"{name}:1" in page.findtext("div/pre") and "first 20 of 24" in page.findtext("p")
    assert findings[:2]._repr_html_().count("<svg") == 2
    assert "No pattern" in trawl.show(FATA_MORGANA, "tridagon")._repr_html_()
    assert pickle.loads(pickle.dumps(findings)) == findings


def test_a_position_is_searched_as_it_stands():
    position = trawl.Position(FATA_MORGANA)
    [finding] = trawl.show(position.eliminate("2r4c2"), "junior_exocet")
    assert (finding.puzzle, finding.eliminations) == (None, ["4r4c2"])
    assert trawl.verify(finding).accepted == 1


def test_verify_accepts_findings_and_rejects_a_forged_one():
    findings = trawl.show(EXAMPLES)
    assert trawl.verify(findings) == trawl.Verification(len(findings), [], [])
    forged = dataclasses.replace(findings[0], eliminations=["3r4c2"])
    checked = trawl.verify([findings[1], forged, findings[-1]])
    assert not checked and checked.accepted == 2
    [rejection] = checked.rejections
    assert "examples.csv:2: finding 2 (junior_exocet)" in rejection


def test_verify_takes_a_table_of_findings():
    trawl.scan([FATA_MORGANA, JELLYFISH], findings="f.parquet")
    table = trawl.read("f.parquet")
    assert trawl.verify("f.parquet").accepted == trawl.verify(table).accepted == len(table) > 2
    for other in (table.lazy(), table.to_pandas(), table.to_arrow()):
        assert trawl.verify(other).accepted == len(table)
    forged = table.head(1).with_columns(eliminations=pl.lit(["3r4c2"]))
    assert len(trawl.verify(forged).rejections) == 1


def test_verify_judges_ones_own_logic_as_the_command_does(command):
    expected = json.loads(command("verify", ELEV_1, "--truths", TRUTHS, "--links", LINKS, "--format=json"))
    assert trawl.verify(ELEV_1, truths=TRUTHS, links=LINKS.split()).verdicts == [expected]
    logic = f"Truths = {{{TRUTHS}}}\nLinks = {{{LINKS}}}"
    for checked in (trawl.verify(trawl.Position(ELEV_1), logic=logic), trawl.verify(f"{ELEV_1}\n{logic}")):
        assert checked and checked.verdicts[0]["eliminations"] == expected["eliminations"]
    assert not trawl.verify(ELEV_1, truths=TRUTHS, links="89C2")
    checked = trawl.verify(
        FATA_MORGANA, exocet=["base r5c46 target r4c2 r6c8", "base r5c46 target r4c1 r6c8"]
    )
    assert (checked.accepted, len(checked.rejections)) == (1, 1)
