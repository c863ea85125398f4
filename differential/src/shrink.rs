//! Makes a program smaller while it still shows a fault.

use execution::Semantics;

use crate::syntax::{Block, Program};

/// Each round costs a call of javac.
const MAX_ROUNDS: usize = 40;

/// `first_faulty` gives the position of a program that has the fault, if one has.
pub fn shrink<E>(
    mut program: Program,
    mut first_faulty: impl FnMut(&[Program]) -> Result<Option<usize>, E>,
) -> Result<Program, E> {
    for _ in 0..MAX_ROUNDS {
        let mut candidates = simpler(&program);
        match first_faulty(&candidates)? {
            Some(position) => program = candidates.swap_remove(position),
            None => break,
        }
    }
    Ok(program)
}

/// The programs that lack one thing.
fn simpler(program: &Program) -> Vec<Program> {
    let mut candidates = Vec::new();
    let mut add = |change: &dyn Fn(&mut Program)| {
        let mut candidate = program.clone();
        change(&mut candidate);
        if candidate != *program {
            candidates.push(candidate);
        }
    };
    add(&|it| it.semantics = Semantics::default());
    add(&|it| (it.is_made_late, it.main_has_locals) = (false, false));
    add(&|it| it.roles.iter_mut().for_each(|role| role.is_daemon = false));
    for (position, block) in program.clone().blocks_mut().enumerate() {
        for smaller in smaller_blocks(block) {
            add(&|it| it.blocks_mut().nth(position).expect("it is a copy").clone_from(&smaller));
        }
    }
    candidates
}

/// With one statement left out, replaced by one of its blocks, or made smaller inside.
fn smaller_blocks(block: &Block) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (position, statement) in block.iter().enumerate() {
        let mut replacements = vec![Block::new()];
        for (number, inner) in statement.clone().blocks_mut().into_iter().enumerate() {
            replacements.push(inner.clone());
            for smaller in smaller_blocks(inner) {
                let mut changed = statement.clone();
                *changed.blocks_mut().swap_remove(number) = smaller;
                replacements.push(vec![changed]);
            }
        }
        let (before, after) = (&block[..position], &block[position + 1..]);
        blocks.extend(replacements.iter().map(|it| [before, &it[..], after].concat()));
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::generate;
    use crate::naive::enumerate;

    #[test]
    fn a_race_shrinks_to_a_few_statements() {
        let races = |program: &Program| enumerate(program).is_some_and(|it| it.has_race);
        let size = |it: &Program| it.clone().blocks_mut().map(|block| block.len()).sum::<usize>();
        let large = (0..).map(generate).find(|it| size(it) > 10 && races(it)).unwrap();
        let small = shrink(large, |all| Ok::<_, ()>(all.iter().position(races))).unwrap();
        assert!(races(&small) && size(&small) <= 5, "{small:?}");
    }
}
