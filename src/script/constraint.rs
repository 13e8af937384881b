//! `--constraint` expressions.

use crate::units::{digits, hostlist::split_outside};

const MAX_LENGTH: usize = 4096;

/// Features joined by `&` and `|`. Slurm reads them from left to right: neither binds tighter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features(Vec<(bool, Term)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    Name(String),
    Group(Features),
}

/// Parentheses may stand inside brackets, and nothing else nests.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Within {
    Nothing,
    Brackets,
    Parentheses,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraint {
    pub text: String,
    /// What every node must have.
    pub each: Features,
    /// From `[a|b]`: one of these must hold on all the nodes.
    pub alike: Vec<Features>,
    /// From `a*2`: so many of the nodes must have these.
    pub counted: Vec<(Features, u32)>,
}

impl Features {
    pub fn matches(&self, features: &[String]) -> bool {
        self.0.iter().fold(true, |so_far, (or, term)| {
            let holds = match term {
                Term::Name(name) => features.contains(name),
                Term::Group(group) => group.matches(features),
            };
            if *or { so_far || holds } else { so_far && holds }
        })
    }
}

impl Constraint {
    /// `None` if Slurm would call it an invalid feature specification.
    pub fn parse(text: &str) -> Option<Self> {
        let mut constraint = Self { text: text.into(), ..Self::default() };
        let mut rest = text.strip_suffix(['&', '|', ',']).unwrap_or(text);
        if text.len() > MAX_LENGTH || text.matches('[').count() > 1 {
            return None;
        }
        constraint.each = constraint.sequence(&mut rest, Within::Nothing)?;
        // A count needs brackets, unless one feature is all there is.
        let bare_count = !constraint.counted.is_empty() && !text.contains('[') && text.contains(['&', '|', ',', '(']);
        (rest.is_empty() && !bare_count).then_some(constraint)
    }

    /// Every feature that the expression names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let terms = self.text.split(['&', '|', ',', '(', ')', '[', ']']);
        terms.filter_map(|term| term.split('*').next()).filter(|name| !name.is_empty())
    }

    fn sequence(&mut self, rest: &mut &str, within: Within) -> Option<Features> {
        let (mut terms, mut or) = (Vec::new(), false);
        loop {
            let term = self.term(rest, within)?;
            if let Some(after) = rest.strip_prefix('*') {
                let (count, after) = after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
                let count = u32::try_from(digits(count)?).ok().filter(|&count| count > 0)?;
                self.counted.push((Features(vec![(false, term)]), count));
                *rest = after;
            } else {
                terms.push((or && !terms.is_empty(), term));
            }
            or = rest.starts_with('|');
            match rest.strip_prefix(['&', '|', ',']) {
                Some(after) => *rest = after,
                None => return Some(Features(terms)),
            }
        }
    }

    fn term(&mut self, rest: &mut &str, within: Within) -> Option<Term> {
        let Some(mut inside) = rest.strip_prefix(['(', '[']) else {
            let (name, after) = rest.split_at(rest.find(|c| "&|,()[]*".contains(c)).unwrap_or(rest.len()));
            *rest = after;
            return (!name.is_empty() && !name.contains(' ')).then(|| Term::Name(name.into()));
        };
        let (start, counted_before) = (*rest, self.counted.len());
        let (inner, close) = if start.starts_with('[') { (Within::Brackets, ']') } else { (Within::Parentheses, ')') };
        let mut group = self.sequence(&mut inside, Some(inner).filter(|&inner| inner > within)?)?;
        *rest = inside.strip_prefix(close)?;
        let counted = &self.counted[counted_before..];
        if inner == Within::Parentheses {
            return counted.is_empty().then_some(Term::Group(group));
        }
        // Brackets hold either alternatives or counted features.
        if counted.is_empty() && group.0.iter().skip(1).all(|(or, _)| *or) {
            self.alike = group.0.iter().map(|(_, term)| Features(vec![(false, term.clone())])).collect();
        } else if group.0.is_empty() && split_outside(&start[1..start.len() - rest.len()], &['|']).count() == 1 {
            let any = counted.iter().enumerate();
            group.0 = any.map(|(index, (features, _))| (index > 0, Term::Group(features.clone()))).collect();
        } else {
            return None;
        }
        Some(Term::Group(group))
    }
}
