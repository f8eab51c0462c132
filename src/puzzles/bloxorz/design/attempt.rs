//! One attempt to generate a level with a given distance.

use super::super::level::Block;
use super::mutations;
use super::plan::LevelPlan;
use super::rectangle::Rectangle;
use super::search::PlanSearch;
use crate::util::rng::SplitMix64;

/// A plan is abandoned after this many consecutive mutations fail to lengthen it.
const MAX_FAILED_MUTATIONS: usize = 70;

pub struct Attempt {
    pub bounds: Rectangle,
    /// The distance that the level must have.
    pub target: u32,
    pub rng: SplitMix64,
    pub search: PlanSearch,
}

impl Attempt {
    /// Returns the level's one-line form, if the attempt succeeds.
    pub fn generate_level(bounds: Rectangle, target: u32, seed: u64) -> Option<String> {
        let (rng, search) = (SplitMix64::from_seed(seed), PlanSearch::new(bounds));
        let mut attempt = Self { bounds, target, rng, search };
        let layout = attempt.create_layout()?;
        let plan = attempt.apply_mutations(layout)?;
        attempt.is_every_switch_needed(&plan).then(|| {
            plan.write_tiles(&mut attempt.search.terrain);
            plan.to_text(&attempt.search.terrain)
        })
    }

    /// Applies mutations until the plan's distance is the target.
    fn apply_mutations(&mut self, mut plan: LevelPlan) -> Option<LevelPlan> {
        let mut distance = self.search.find_distance(&plan, self.target)?;
        // Mutations seldom more than triple a layout's distance.
        (3 * distance >= self.target).then_some(())?;
        let mut route = self.search.trace_solution();
        let mut remaining_failures = MAX_FAILED_MUTATIONS;
        while distance < self.target {
            remaining_failures = remaining_failures.checked_sub(1)?;
            let mutation = mutations::choose_mutation(self.target - distance, &mut self.rng);
            let mut mutated = plan.clone();
            if (mutation.apply)(&mut mutated, &route, &mut self.rng).is_some()
                && let Some(longer) = self.search.find_distance(&mutated, self.target)
                && longer >= distance + mutation.min_gain
                && let new_route = self.search.trace_solution()
                && visits_every_platform(&mutated, &new_route)
            {
                remaining_failures =
                    if longer > distance { MAX_FAILED_MUTATIONS } else { remaining_failures };
                (plan, distance, route) = (mutated, longer, new_route);
            }
        }
        Some(plan)
    }

    /// Whether replacing any one switch or splitter with floor changes the distance. A later
    /// mutation can make an earlier switch redundant.
    fn is_every_switch_needed(&mut self, plan: &LevelPlan) -> bool {
        (0..plan.switches.len()).all(|switch| {
            let mut without = plan.clone();
            without.switches.remove(switch);
            self.search.find_distance(&without, self.target) != Some(self.target)
        })
    }
}

fn visits_every_platform(plan: &LevelPlan, route: &[Block]) -> bool {
    let cells = || route.iter().flat_map(|block| block.halves);
    plan.platforms().all(|platform| cells().any(|cell| platform.contains_cell(cell)))
}
