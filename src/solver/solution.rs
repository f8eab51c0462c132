//! Optimal solutions, found by repeatedly taking a move that lowers the distance by one.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::model::{DistanceSource, Method, Metric, Move, MoveVisitor, Puzzle, Rules};

/// A position's distance and an optimal solution. It serialises as the JSON of `solve`.
///
/// ```
/// use puzzlebase::{Bloxorz, Puzzle, Tablebase};
///
/// let solution = Tablebase::in_memory().solve(&Bloxorz::parse("SooT")?)?;
/// let rolls: String = solution.moves.iter().map(|(roll, _)| roll.to_string()).collect();
/// assert_eq!((solution.distance, rolls.as_str()), (Some(2), "RR"));
/// # Ok::<(), puzzlebase::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution<P> {
    /// The position, whose labels the moves use.
    pub position: P,
    /// How the moves are counted.
    pub metric: Metric,
    /// The fewest moves that solve it, or `None` if it is unsolvable.
    pub distance: Option<u32>,
    /// Each move, with the position after it. Empty if it is solved or unsolvable.
    pub moves: Vec<(Move, P)>,
    /// Every move that lowers the distance.
    pub best_moves: Vec<Move>,
    /// How the distance was found. Every method gives the same moves.
    pub method: Method,
}

impl<P> Solution<P> {
    /// Converts its positions to another type.
    pub(crate) fn map<Q>(self, convert: impl Fn(P) -> Q) -> Solution<Q> {
        let Self { position, metric, distance, moves, best_moves, method } = self;
        let moves = moves.into_iter().map(|(played, after)| (played, convert(after))).collect();
        Solution { position: convert(position), metric, distance, moves, best_moves, method }
    }
}

/// For each state on an optimal path, the least total [tie-break cost](Rules::tie_break_cost) from
/// there to a goal, and the first move of the path that has it.
type CheapestMoves<R> = FxHashMap<<R as Rules>::State, (u32, <R as Rules>::Move)>;

impl<R: Rules> dyn DistanceSource<R> + '_ {
    /// An optimal solution of `position`, whose distance is `distance`.
    pub(crate) fn find_solution<P: Puzzle<Rules = R>>(
        &self,
        position: &P,
        distance: Option<u32>,
        metric: Metric,
    ) -> Result<Solution<P>> {
        let mut moves = Vec::new();
        let record_move = &mut |played, after: &P| moves.push((played, after.clone()));
        self.for_each_solution_move(position.clone(), distance.unwrap_or(0), record_move)?;
        let (best_moves, method) = (self.best_moves(position, distance)?, self.method());
        Ok(Solution { position: position.clone(), metric, distance, moves, best_moves, method })
    }

    /// Visits the best moves from `state`, and fails if an unsolved state has none.
    fn visit_best_moves(
        &self,
        state: R::State,
        distance: u32,
        visit: MoveVisitor<'_, R>,
    ) -> Result<()> {
        if distance == 0 {
            return Ok(());
        }
        let mut has_best_move = false;
        self.for_each_best_move(state, distance, &mut |played, next| {
            has_best_move = true;
            visit(played, next)
        })?;
        match has_best_move {
            true => Ok(()),
            false => Err(self.inconsistency_error("no move lowers a solvable position's distance")),
        }
    }

    fn collect_best_moves(
        &self,
        state: R::State,
        distance: u32,
    ) -> Result<Vec<(R::Move, R::State)>> {
        let mut moves = Vec::new();
        self.visit_best_moves(state, distance, &mut |played, next| {
            moves.push((played, next));
            true
        })?;
        Ok(moves)
    }

    /// Every move that lowers the distance of `position`, in terms of its labels.
    pub(crate) fn best_moves<P: Puzzle<Rules = R>>(
        &self,
        position: &P,
        distance: Option<u32>,
    ) -> Result<Vec<Move>> {
        let moves = self.collect_best_moves(position.state(), distance.unwrap_or(0))?;
        Ok(moves.into_iter().map(|(played, _)| position.spell(self.rules(), played)).collect())
    }

    /// Visits each move of an optimal solution, with the position after it.
    pub(crate) fn for_each_solution_move<P: Puzzle<Rules = R>>(
        &self,
        mut position: P,
        distance: u32,
        visit: &mut dyn FnMut(Move, &P),
    ) -> Result<()> {
        let (rules, mut cheapest_moves) = (self.rules(), CheapestMoves::<R>::default());
        for distance in (1..=distance).rev() {
            let chosen = self.choose_best_move(position.state(), distance, &mut cheapest_moves)?;
            let played = position.spell(rules, chosen);
            for direction in played.route.steps() {
                let stepped = position.step(rules, played.mover, direction);
                stepped.map_err(|problem| self.inconsistency_error(&problem))?;
            }
            visit(played, &position);
        }
        Ok(())
    }

    /// The first best move or, if the rules break ties by cost, the one on the cheapest path.
    fn choose_best_move(
        &self,
        state: R::State,
        distance: u32,
        cheapest_moves: &mut CheapestMoves<R>,
    ) -> Result<R::Move> {
        let mut first_move = None;
        self.visit_best_moves(state, distance, &mut |played, _| {
            first_move = Some(played);
            false
        })?;
        let first_move = first_move.expect("`visit_best_moves` fails if there is no best move");
        if self.rules().tie_break_cost(state, first_move).is_none() {
            return Ok(first_move);
        }
        self.find_cheapest_path(state, distance, cheapest_moves)?;
        Ok(cheapest_moves[&state].1)
    }

    /// The least total tie-break cost of an optimal path from `state`, memoised in
    /// `cheapest_moves`.
    fn find_cheapest_path(
        &self,
        state: R::State,
        distance: u32,
        cheapest_moves: &mut CheapestMoves<R>,
    ) -> Result<u32> {
        if !cheapest_moves.contains_key(&state) {
            for (played, next) in self.collect_best_moves(state, distance)? {
                let cost = self.rules().tie_break_cost(state, played).unwrap_or(0)
                    + self.find_cheapest_path(next, distance - 1, cheapest_moves)?;
                let cheapest = cheapest_moves.entry(state).or_insert((cost, played));
                if cost < cheapest.0 {
                    *cheapest = (cost, played);
                }
            }
        }
        Ok(cheapest_moves.get(&state).map_or(0, |&(cost, _)| cost))
    }

    /// Counts the optimal solutions of `state`, one distance at a time.
    pub(crate) fn count_solutions(
        &self,
        state: R::State,
        distance: Option<u32>,
    ) -> Result<BigUint> {
        let Some(distance) = distance else { return Ok(BigUint::ZERO) };
        let mut path_counts = FxHashMap::from_iter([(state, BigUint::from(1u8))]);
        for distance in (1..=distance).rev() {
            for (state, path_count) in std::mem::take(&mut path_counts) {
                self.visit_best_moves(state, distance, &mut |_, next| {
                    *path_counts.entry(next).or_default() += &path_count;
                    true
                })?;
            }
        }
        Ok(path_counts.into_values().sum())
    }

    /// Whether `state` has exactly one optimal solution. It stops at the first branch.
    pub(crate) fn has_one_solution(&self, mut state: R::State, distance: u32) -> Result<bool> {
        for distance in (1..=distance).rev() {
            let mut best_move_count = 0;
            self.visit_best_moves(state, distance, &mut |_, next| {
                (state, best_move_count) = (next, best_move_count + 1);
                best_move_count == 1
            })?;
            if best_move_count > 1 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
