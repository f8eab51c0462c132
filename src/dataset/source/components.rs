//! Finds a position's component by a forward search, with no table.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError, RwLock};

use crate::error::Result;
use crate::model::{Budget, Rules, canonical_image};
use crate::search::forward::visit_reachable_states;
use crate::util::progress::Cancel;

/// The most states in one search, and in the cache.
pub const MAX_COMPONENT_STATES: u64 = 16_000_000;
/// Components of up to this many states are searched by several threads at once.
const MAX_CONCURRENT_STATES: u64 = 1_000_000;
/// The most memory for one search.
const MAX_SEARCH_BYTES: u64 = 1 << 30;
/// Smaller components are quicker to search again than to find in the cache.
const MIN_CACHED_STATES: u64 = 4096;

/// The states that are reachable from one state.
#[derive(Clone, Copy)]
pub struct Component<S> {
    pub size: u64,
    /// The least of the states and their images.
    pub representative: S,
}

struct CachedComponent<S> {
    rules_name: String,
    sorted_keys: Vec<u128>,
    component: Component<S>,
}

/// Searches components, and caches large ones for other rows that lie in them.
pub struct ComponentFinder<S> {
    cache: RwLock<Vec<CachedComponent<S>>>,
    /// Held during a large search, so that memory does not grow with the thread count.
    large_search_lock: Mutex<()>,
}

impl<S: Copy + Ord + Hash> ComponentFinder<S> {
    pub fn new() -> Self {
        Self { cache: RwLock::default(), large_search_lock: Mutex::new(()) }
    }

    /// Returns the component of `start`, or `None` if it exceeds [`MAX_COMPONENT_STATES`].
    pub fn find_component<R: Rules<State = S>>(
        &self,
        rules: &R,
        start: S,
        cancel: &Cancel,
    ) -> Result<Option<Component<S>>> {
        if let Some(component) = self.find_within(rules, start, MAX_CONCURRENT_STATES, cancel)? {
            return Ok(Some(component));
        }
        let _lock = self.large_search_lock.lock().unwrap_or_else(PoisonError::into_inner);
        self.find_within(rules, start, MAX_COMPONENT_STATES, cancel)
    }

    /// Returns the component of `start` from the cache, or by a search of up to `max_states`.
    fn find_within<R: Rules<State = S>>(
        &self,
        rules: &R,
        start: S,
        max_states: u64,
        cancel: &Cancel,
    ) -> Result<Option<Component<S>>> {
        let (codec, rules_name) = (rules.key_codec(), rules.name());
        let get_key = |state| match &codec {
            Some(codec) => (codec.pack)(rules, state),
            None => compute_fingerprint(&state),
        };
        let start_key = get_key(start);
        for cached in self.cache.read().unwrap_or_else(PoisonError::into_inner).iter() {
            if cached.rules_name == rules_name
                && cached.sorted_keys.binary_search(&start_key).is_ok()
            {
                return Ok(Some(cached.component));
            }
        }
        let budget = create_budget(max_states, MAX_SEARCH_BYTES, cancel);
        let (mut keys, mut representative) = (Vec::new(), start);
        let size = visit_reachable_states(rules, start, &budget, &mut |state| {
            // With irreversible moves the other states reach less than `start`, so none is cached.
            if R::REVERSIBLE {
                keys.push(get_key(state));
            }
            representative = representative.min(canonical_image(rules, state));
        })?;
        let component = size.map(|size| Component { size, representative });
        if let Some(component) = component.filter(|_| keys.len() as u64 >= MIN_CACHED_STATES) {
            keys.sort_unstable();
            self.add_to_cache(CachedComponent { rules_name, sorted_keys: keys, component });
        }
        Ok(component)
    }

    /// Adds `entry`, and evicts the oldest entries until the cache is within its limit.
    fn add_to_cache(&self, entry: CachedComponent<S>) {
        let mut cache = self.cache.write().unwrap_or_else(PoisonError::into_inner);
        cache.push(entry);
        while cache.iter().map(|cached| cached.component.size).sum::<u64>() > MAX_COMPONENT_STATES {
            cache.remove(0);
        }
    }
}

pub fn create_budget(states: u64, bytes: u64, cancel: &Cancel) -> Budget {
    Budget { states, bytes, cancel: cancel.clone(), reached: Default::default() }
}

/// Returns a 128-bit hash, for states that have no packed key. A collision is negligibly unlikely.
fn compute_fingerprint(state: &impl Hash) -> u128 {
    let mut hasher = DefaultHasher::new();
    state.hash(&mut hasher);
    let low_half = hasher.finish();
    hasher.write_u8(0);
    u128::from(hasher.finish()) << 64 | u128::from(low_half)
}
