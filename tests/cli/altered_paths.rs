//! `verify` on paths in which one step is made false, or keeps its effect but loses its argument.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};
use sudoku_trawl::grid::{Candidate, Candidates, Position, Puzzle};

use crate::common::{Folder, shared};
use crate::paths::lists;
use crate::steps::start;

fn any<'a>(list: &'a mut Value, random: &mut Rng) -> Option<&'a mut Value> {
    let list = list.as_array_mut().filter(|list| !list.is_empty())?;
    let place = random.usize(..list.len());
    Some(&mut list[place])
}

fn drop_one(list: &mut Value, random: &mut Rng) -> Option<Value> {
    let list = list.as_array_mut().filter(|list| !list.is_empty())?;
    Some(list.remove(random.usize(..list.len())))
}

/// One of the step's nodes, or of a step that it nests.
fn node<'a>(step: &'a mut Value, random: &mut Rng) -> Option<&'a mut Value> {
    if step.get("nested").is_some() && random.bool() {
        return node(any(step.get_mut("nested")?, random)?, random);
    }
    any(&mut any(step.get_mut("chains")?, random)?["inferences"], random)
}

const ALTERATIONS: usize = 9;

/// `None` if the step has nothing to alter in this way. The first way makes it false, and the others break its argument.
fn alter(step: &mut Value, way: usize, puzzle: &str, random: &mut Rng) -> Option<()> {
    let truth: Candidates = start(puzzle).solution().givens().collect();
    let all = Position::new(&puzzle.parse::<Puzzle>().unwrap()).candidates();
    let own = step.to_string();
    let mut pick = |among: Candidates| random.choice(among.iter().collect::<Vec<Candidate>>());
    let (right, wrong) = (pick(all & truth)?, pick(all - truth)?);
    // A candidate whose digit the step does not have, in a cell that it does not have.
    let is_stray = |each: &Candidate| {
        !own.contains(&format!("{}r", each.digit)) && !own.contains(&each.cell.to_string())
    };
    let stray = pick((all - truth).iter().filter(is_stray).collect());
    match way {
        0 if step.get("target").is_some() => step["target"] = json!(right),
        0 if step.get("candidate").is_some() => step["candidate"] = json!(wrong),
        0 => match any(step.get_mut("eliminations")?, random) {
            Some(removed) => *removed = json!(right),
            None => step["placements"] = json!([wrong]),
        },
        1 => *any(step.get_mut("eliminations")?, random)? = json!(stray?),
        2 => node(step, random).map(|node| node["holds"] = json!(node["holds"] == false))?,
        3 => drop(drop_one(&mut node(step, random).filter(|node| node["by"].is_null())?["after"], random)?),
        4 => drop(drop_one(step.get_mut("chains")?, random)?),
        5 => drop(drop_one(step.get_mut("nested")?, random)?),
        6 => drop(drop_one(step.get_mut("singles").filter(|links| links[0].get("left").is_some())?, random)?),
        7 if step["chains"] == json!([]) && step["finding"].is_null() && step["placements"] == json!([]) => {
            let cell = drop_one(&mut step["cells"], random)
                .filter(|_| !own.contains("\"bug_") && !own.contains("With only"))?;
            step["candidates"]
                .as_array_mut()?
                .retain(|each| !each.as_str().unwrap().ends_with(cell.as_str().unwrap()));
        }
        8 => drop(step.get_mut("finding").filter(|finding| !finding.is_null())?.take()),
        _ => return None,
    }
    Some(())
}

/// Each path is cut off after the altered step, which must be the one that is rejected. Returns what was tried.
fn rejects_all(folder: &Folder, arguments: &str, count: usize) -> BTreeSet<(usize, String)> {
    let paths = folder.run(&format!("solve {arguments} --format json")).ok().stdout;
    let paths: Vec<Value> = paths.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut places: BTreeMap<&str, Vec<(&Value, usize)>> = BTreeMap::new();
    for path in &paths {
        for (place, step) in path["steps"].as_array().unwrap().iter().enumerate() {
            places.entry(step["technique"].as_str().unwrap()).or_default().push((path, place));
        }
    }
    let (mut random, mut tried, mut altered, mut expected) =
        (Rng::with_seed(5), BTreeSet::new(), String::new(), Vec::new());
    while expected.len() < count {
        let (technique, own) = random.choice(&places).unwrap();
        let (&(path, place), way) = (random.choice(own).unwrap(), random.usize(..ALTERATIONS));
        let mut step = path["steps"][place].clone();
        if alter(&mut step, way, path["puzzle"].as_str().unwrap(), &mut random).is_some() {
            let steps: Vec<&Value> =
                path["steps"].as_array().unwrap()[..place].iter().chain([&step]).collect();
            altered +=
                &format!("{}\n", json!({"puzzle": path["puzzle"], "scale": path["scale"], "steps": steps}));
            expected.push((format!("object {}, step {}: ", expected.len() + 1, place + 1), step));
            tried.insert((way, technique.to_string()));
        }
    }
    let verdicts = folder.pipe("verify", altered).says(1, "rejected").stdout;
    for ((place, step), verdict) in expected.iter().zip(verdicts.lines().chain(std::iter::repeat(""))) {
        assert!(verdict.contains(place), "{place}{step} is accepted, and the next verdict is {verdict}");
    }
    tried
}

#[test]
fn no_altered_step_is_accepted() {
    let folder = lists();
    let mut tried = rejects_all(&folder, "ordinary.txt", 1000);
    tried.extend(rejects_all(&folder, "hard.txt --enable exotic", 200));
    tried.extend(rejects_all(&folder, "ordinary.txt --scale gw", 100));
    tried.extend(rejects_all(&folder, "tridagons.txt --scale tridagon-level", 100));
    assert_eq!(tried.iter().map(|(way, _)| way).collect::<BTreeSet<_>>().len(), ALTERATIONS);
    assert!(tried.iter().map(|(_, technique)| technique).collect::<BTreeSet<_>>().len() > 40, "{tried:?}");
}

/// A link or a node's sign is turned round, in a line that has chains.
#[test]
fn no_altered_chain_is_accepted_from_a_text_or_a_post() {
    let (folder, mut random) = (lists(), Rng::with_seed(2));
    for format in ["text", "post"] {
        let all = folder.run(&format!("solve ordinary.txt --format {format}")).ok().stdout;
        let (mut altered, mut count) = (String::new(), 0);
        for path in all.split("\n\n\n").cycle().take(600) {
            let is_node = |at: usize| matches!(path.as_bytes()[at + 1..], [b'1'..=b'9', b'r', ..]);
            let is_link = |at: usize| path[at + 1..].starts_with(" (") || path[at + 1..].starts_with(" r");
            let signs: Vec<_> =
                path.match_indices(['+', '-', '=']).filter(|&(at, _)| is_node(at) || is_link(at)).collect();
            if let Some((at, sign)) = random.choice(signs) {
                let other = if sign != "-" {
                    "-"
                } else if is_node(at) {
                    "+"
                } else {
                    "="
                };
                altered += &format!("{}{other}{}\n\n", &path[..at], &path[at + 1..]);
                count += 1;
            }
        }
        let verdict = folder.pipe("verify", altered).says(1, &format!("rejected: {count} of")).stdout;
        assert!(count > 150 && verdict.ends_with(&format!("solution: 0 of {count}\n")), "{count}");
    }
}

#[test]
#[ignore = "a long check"]
fn no_altered_step_of_the_public_lists_is_accepted() {
    let folder = Folder::new();
    for (name, puzzles, options, count) in [
        ("rated/controlled-bias.txt", 2000, "", 4000),
        ("rated/controlled-bias.txt", 500, "--scale gw", 500),
        ("hardest/eleven-26370.txt", 30, "--enable exotic", 500),
        ("hardest/te3-mith-1000.txt", 30, "--enable exotic", 500),
    ] {
        let list = std::fs::read_to_string(shared(name)).unwrap();
        folder.write("list.txt", Rng::with_seed(1).choose_multiple(list.lines(), puzzles).join("\n"));
        rejects_all(&folder, &format!("list.txt {options}"), count);
    }
}
