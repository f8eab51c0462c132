//! Selects instructions at run time, so that one binary is fast on every processor.

use std::sync::LazyLock;

use super::portable::{
    SHORT_MASK_BITS, gather_by_runs, gather_by_table, scatter_by_runs, scatter_by_table,
};

/// The detected features of this processor. Hot loops keep a copy, so that testing one needs no
/// load.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// AVX2, BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
    /// `pext` and `pdep` exist and are not microcoded.
    #[cfg(target_arch = "x86_64")]
    has_fast_pext: bool,
}

impl Cpu {
    const BASELINE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        has_avx2: false,
        #[cfg(target_arch = "x86_64")]
        has_fast_pext: false,
    };

    /// Returns this processor's features, or none if `PUZZLEBASE_PORTABLE` is set.
    pub fn get() -> Self {
        static CPU: LazyLock<Cpu> = LazyLock::new(Cpu::detect_features);
        *CPU
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn detect_features() -> Self {
        Self::BASELINE
    }

    #[cfg(target_arch = "x86_64")]
    fn detect_features() -> Self {
        let has_avx2 = std::env::var_os("PUZZLEBASE_PORTABLE").is_none()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        // AMD processors before Zen 3 take hundreds of cycles for `pext`. They are the ones that
        // have SSE4a but not VAES.
        let microcoded = is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("vaes");
        Self { has_avx2, has_fast_pext: has_avx2 && !microcoded }
    }

    /// Calls `function`, compiled with this processor's features. The closure and its callees must
    /// be `#[inline(always)]`, because only inlined code gets those features.
    #[inline(always)]
    pub fn dispatch_kernel<T>(self, function: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn run_with_avx2<T>(function: impl FnOnce() -> T) -> T {
                function()
            }
            // SAFETY: `has_avx2` is true only if every feature enabled above was detected.
            return unsafe { run_with_avx2(function) };
        }
        function()
    }

    /// Like [`dispatch_kernel`](Self::dispatch_kernel), for a kernel that has a separate algorithm
    /// for processors with no fast `pext`. In each of the two compiled copies the argument of
    /// `function` is a constant, so the other algorithm is optimized away.
    #[inline(always)]
    pub fn dispatch_on_pext<T>(self, function: impl FnOnce(Self) -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.has_fast_pext {
            // `has_fast_pext` implies `has_avx2`.
            const FAST: Cpu = Cpu { has_avx2: true, has_fast_pext: true };
            return FAST.dispatch_kernel(
                #[inline(always)]
                || function(FAST),
            );
        }
        function(Self::BASELINE)
    }

    /// Returns whether [`gather`](Self::gather) and [`scatter`](Self::scatter) are single
    /// instructions.
    #[inline(always)]
    pub fn has_fast_pext(self) -> bool {
        cfg_select! {
            target_arch = "x86_64" => self.has_fast_pext,
            _ => false,
        }
    }

    /// Packs the bits of `value` that `mask` selects into the low bits (`pext`).
    ///
    /// ```text
    /// value     abcdefgh
    /// mask      01100110
    /// gathered  0000bcfg
    /// ```
    #[inline(always)]
    pub fn gather(self, value: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.has_fast_pext {
            // SAFETY: `has_fast_pext` is true only if BMI2 was detected.
            return unsafe { std::arch::x86_64::_pext_u64(value, mask) };
        }
        gather_by_runs(value, mask)
    }

    /// Deposits the low bits of `value` at the set bits of `mask` (`pdep`).
    ///
    /// ```text
    /// value      abcdefgh
    /// mask       01100110
    /// scattered  0ef00gh0
    /// ```
    #[inline(always)]
    pub fn scatter(self, value: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.has_fast_pext {
            // SAFETY: `has_fast_pext` is true only if BMI2 was detected.
            return unsafe { std::arch::x86_64::_pdep_u64(value, mask) };
        }
        scatter_by_runs(value, mask)
    }

    /// [`gather`](Self::gather) for a `mask` of at most [`SHORT_MASK_BITS`] bits.
    #[inline(always)]
    pub fn gather_short(self, value: u64, mask: u64) -> u64 {
        debug_assert!(mask >> SHORT_MASK_BITS == 0);
        if self.has_fast_pext() { self.gather(value, mask) } else { gather_by_table(value, mask) }
    }

    /// [`scatter`](Self::scatter) for a `mask` of at most [`SHORT_MASK_BITS`] bits.
    #[inline(always)]
    pub fn scatter_short(self, value: u64, mask: u64) -> u64 {
        debug_assert!(mask >> SHORT_MASK_BITS == 0);
        if self.has_fast_pext() { self.scatter(value, mask) } else { scatter_by_table(value, mask) }
    }
}

/// Hints that the memory at `address` will soon be read. The address need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 processor has this instruction, and it never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        }
        target_arch = "aarch64" => {
            // SAFETY: every AArch64 processor has this instruction, and it never faults.
            unsafe {
                std::arch::asm!(
                    "prfm pldl1keep, [{}]",
                    in(reg) address,
                    options(nostack, preserves_flags, readonly),
                );
            }
        }
        _ => { _ = address; }
    }
}
