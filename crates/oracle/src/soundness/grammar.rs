//! Draws cases from the families of `families.txt`.

use std::collections::BTreeMap;

use fastrand::Rng;

/// From this depth on, a hole takes one of its simplest choices. The odds of that rise on the way.
const DEEPEST: usize = 6;

type Rules = BTreeMap<String, Vec<String>>;

pub struct Family {
    pub name: String,
    rules: Rules,
}

/// What a function of `x` and `y` computes, and the definitions that it needs.
#[derive(Clone, Debug)]
pub struct Body {
    pub prelude: String,
    pub code: String,
}

pub fn families() -> Vec<Family> {
    let text = include_str!("families.txt").replace("\n ", " ");
    let mut families: Vec<Family> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let rules = families.first().map(|common| common.rules.clone()).unwrap_or_default();
            families.push(Family { name: name.to_owned(), rules });
        } else {
            let (hole, choices) = line.split_once(':').expect("a rule has a name");
            let rules = &mut families.last_mut().expect("a rule is in a family").rules;
            let choices = choices.split("//").map(|choice| choice.trim().to_owned());
            rules.entry(hole.to_owned()).or_default().extend(choices);
        }
    }
    families.split_off(1)
}

impl Family {
    pub fn draw(&self, rng: &mut Rng) -> Body {
        let mut drawing = Drawing { rules: &self.rules, rng, kept: BTreeMap::new() };
        let prelude = self.rules.contains_key("prelude").then(|| drawing.choose("prelude", 0));
        Body { prelude: prelude.unwrap_or_default(), code: drawing.choose("body", 0) }
    }
}

struct Drawing<'a> {
    rules: &'a Rules,
    rng: &'a mut Rng,
    /// What each numbered hole was filled with.
    kept: BTreeMap<&'a str, String>,
}

impl<'a> Drawing<'a> {
    fn choose(&mut self, hole: &str, depth: usize) -> String {
        let mut choices: Vec<&'a String> = self.rules[hole].iter().collect();
        if depth > self.rng.usize(1..DEEPEST) {
            choices.retain(|choice| !choice.contains(&format!("${hole}")));
            let holes = |choice: &String| choice.matches('$').count();
            let fewest = choices.iter().map(|choice| holes(choice)).min().unwrap_or(0);
            choices.retain(|choice| holes(choice) <= fewest.max(1));
        }
        let choice = choices[self.rng.usize(..choices.len())];
        self.fill(choice, depth + 1)
    }

    fn fill(&mut self, template: &'a str, depth: usize) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(piece.len());
            let is_numbered = piece[end..].starts_with('\'');
            let (name, rest) = piece.split_at(if is_numbered { end + 2 } else { end });
            let known = self.kept.get(name).cloned();
            let filling = known.unwrap_or_else(|| self.choose(&piece[..end], depth));
            if is_numbered {
                self.kept.insert(name, filling.clone());
            }
            text += &filling;
            text += rest;
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hole_is_filled_and_a_seed_fills_it_alike() {
        for (family, seed) in families().iter().flat_map(|it| (0..200).map(move |seed| (it, seed)))
        {
            let [first, second] = [seed; 2].map(|seed| family.draw(&mut Rng::with_seed(seed)));
            assert_eq!(first.code, second.code);
            assert!(!(first.prelude + &first.code).contains(['$', '\n']), "{}", family.name);
        }
    }
}
