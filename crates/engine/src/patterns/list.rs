//! The one list of patterns. Columns, help, the digest, the checks and the ladder all follow from it.
//!
//! | In a family | Gives |
//! |---|---|
//! | `detector` | its turn, and the search. A caller may stop early, so those that find hundreds come last |
//! | `count` | a column that counts its eliminations |
//! | `finds`, `adds` | the help of `show --with` and `scan --with`, if it is costly |
//! | `flag` | a column, and when it is true |
//! | `pattern` | the evidence, its name, how its title begins, its [`Standing`] and the flags that it raises |

use serde::{Deserialize, Serialize};

use super::Standing::{Main, Secondary};
use super::declare::{Facts, families, optional};
use super::*;

// In the order of their columns. Those before `Floors` are the default scan.
families! {
    /// Exocets of every kind, and what follows from them.
    Exocet "exocet" {
        detector: (6, exocet::detect),
        count: "exocet_eliminations",
        flag Exocet "exocet" "a junior, a twin, or a base whose targets lose a candidate";
        flag ExocetProperty "exocet_property" "some base has targets, if only trivial ones";
        flag JuniorExocet "junior_exocet" "a junior exocet with two plain targets";
        flag TwinExocet "twin_exocet" "a junior exocet with a twin target";
        flag DoubleExocet "double_exocet" "two exocets that share out the same four digits";
        flag PartialExocet "partial_exocet" "a junior's layout that works for some base digits only";
        flag ExtendedExocet "extended_exocet" "a partial exocet that basics complete";
        flag ComplementaryPairs "complementary_pairs" "two bases that cannot share any of their four digits";
        flag AbiLoop "abi_loop" "uniqueness rules out a pair of digits in an exocet's base";
        pattern JuniorExocet(Exocet) "junior_exocet" "Junior exocet" Main(2) [JuniorExocet, Exocet, ExocetProperty];
        pattern TwinExocet(Exocet) "twin_exocet" "Twin exocet" Main(2) [TwinExocet, Exocet];
        // Any other base whose targets lose a candidate.
        pattern Exocet(Exocet) "exocet" "Exocet" Main(6) [Exocet, ExocetProperty];
        // Any other base with targets.
        pattern ExocetProperty(Exocet) "exocet_property" "Exocet property" Secondary(2) [ExocetProperty];
        pattern DoubleExocet(DoubleExocet) "double_exocet" "Double exocet" Main(1) [DoubleExocet];
        pattern PartialExocet(PartialExocet) "partial_exocet" "Partial exocet" Secondary(2) [PartialExocet];
        pattern ExtendedExocet(PartialExocet) "extended_exocet" "Extended exocet" Main(6) [ExtendedExocet, PartialExocet];
        pattern ComplementaryPairs(ComplementaryPairs) "complementary_pairs" "Complementary pairs" Main(6) [ComplementaryPairs];
        // Two bases that can share one digit at most.
        pattern AlmostComplementaryPairs(ComplementaryPairs) "almost_complementary_pairs" "Almost complementary pairs" Secondary(2) [];
        pattern AbiLoop(AbiLoop) "abi_loop" "Abi loop" Main(9) [AbiLoop];
        pattern ExocetScenarios(ExocetScenarios) "exocet_scenarios" "Exocet scenarios" Secondary(0) [];
    }
    /// V, SK, domino and six-box loops.
    Loop "loop" {
        detector: (2, loops::detect),
        count: "loop_eliminations",
        flag VLoop "v_loop" "a ring of 16 open cells with eight links of two digits";
        flag SkLoop "sk_loop" "a V loop whose box links are two disjoint pairs of digits";
        flag DominoLoop "domino_loop" "a ring through four boxes with links of any sizes";
        flag SixBoxLoop "six_box_loop" "a ring through six boxes with links of any sizes";
        pattern SkLoop(Loop) "sk_loop" "SK loop" Main(3) [SkLoop, VLoop, DominoLoop];
        // Any other V loop.
        pattern VLoop(Loop) "v_loop" "V loop" Main(3) [VLoop, DominoLoop];
        // Any other loop through four boxes.
        pattern DominoLoop(Loop) "domino_loop" "Domino loop" Main(3) [DominoLoop];
        pattern SixBoxLoop(Loop) "six_box_loop" "Six-box loop" Main(3) [SixBoxLoop];
        pattern VLoopScenarios(LoopScenarios) "v_loop_scenarios" "V loop scenarios" Secondary(0) [];
        pattern VirusChain(VirusChain) "virus_chain" "Virus chain" Secondary(2) [];
    }
    /// Rank-0 logic and its named shapes.
    Rank0 "rank0" {
        detector: (3, rank0::detect),
        count: "rank0_eliminations",
        flag Rank0 "rank0" "some rank-0 logic removes a candidate";
        flag Fish "fish" "an X-wing, swordfish or jellyfish removes a candidate";
        flag MultiFish "multi_fish" "a multi-fish in lines or in a rectangle";
        flag MultiFishLines "multi_fish_lines" "a multi-fish in rows or in columns";
        flag MultiFishRectangle "multi_fish_rectangle" "a multi-fish in two rows and two columns";
        flag Msls "msls" "rank-0 logic whose truths are all cells";
        pattern Fish(MultiFish) "fish" "Fish" Main(4) [Fish, Rank0];
        pattern MultiFishLines(MultiFish) "multi_fish_lines" "Multi-fish" Main(5) [MultiFishLines, MultiFish, Rank0];
        pattern MultiFishRectangle(MultiFish) "multi_fish_rectangle" "Multi-fish" Main(5) [MultiFishRectangle, MultiFish, Rank0];
        // A multi-sector locked set.
        pattern Msls(Certificate) "msls" "MSLS" Main(5) [Msls, Rank0];
        // Rank-0 logic from which no truth can be dropped. It is given only where no shape fits.
        pattern Rank0(Certificate) "rank0" "Rank-0 logic of no named shape" Main(5) [Rank0];
        // One certificate for everything that rank-0 logic removes.
        pattern Rank0Total(Certificate) "rank0_total" "All that rank-0 logic removes" Secondary(1) [Rank0];
    }
    /// Symmetry of givens.
    Symmetry "symmetry" {
        detector: (0, symmetry::detect),
        flag Symmetry "symmetry" "a morph maps the givens onto themselves";
        pattern Symmetry(Symmetry) "symmetry" "Symmetry of givens" Main(0) [Symmetry];
    }
    /// The tridagon.
    Tridagon "tridagon" {
        detector: (1, tridagon::detect),
        flag Tridagon "tridagon" "twelve cells in four boxes that three digits cannot fill";
        pattern Tridagon(Tridagon) "tridagon" "Tridagon" Main(0) [Tridagon];
        // The guardian scenarios of a tridagon, where they remove more than it does by itself.
        pattern TridagonScenarios(Impossible) "tridagon_scenarios" "Tridagon scenarios" Secondary(0) [];
    }
    /// The own potential of each set of up to four digits, with a tight frame.
    Floors "floors" {
        detector: (4, floors::up_to_four),
        finds: "What each set of up to four digits can prove by itself; see `trawl help floors`",
        adds: "`floors_1` to `floors_4`: how many candidates can be removed by logic within one to four digits",
        // The own potential of a set of digits, and a tight frame for one of those candidates.
        pattern Floors(Frame) "floors" "Floors" Main(10) [];
    }
    /// The same for the sets of five.
    Floors5 "floors-5" {
        detector: (5, floors::of_five),
        finds: "The same, and the sets of five digits too",
        adds: "The columns of `floors`, and `floors_5` for five digits",
    }
    /// eleven's 630 impossible patterns, and cyclic tridagons.
    Impossible "impossible" {
        detector: (8, impossible::detect),
        finds: "Sets of cells that three digits cannot fill (eleven's 630, and cyclic tridagons), and what follows from them",
        adds: "`impossible_pattern`, `impossible_guardians`, `cyclic_tridagon`: sets of cells that three digits cannot fill",
        flag ImpossiblePattern "impossible_pattern" "one of eleven's 630 sets of cells that three digits cannot fill";
        flag CyclicTridagon "cyclic_tridagon" "a tridagon whose cells may each lack one of the three digits";
        pattern ImpossiblePattern(Impossible) "impossible_pattern" "Impossible pattern" Main(8) [ImpossiblePattern];
        pattern CyclicTridagon(Impossible) "cyclic_tridagon" "Cyclic tridagon" Main(8) [CyclicTridagon];
    }
    /// Short, wide and grouped exocets.
    MoreExocets "more-exocets" {
        detector: (7, exocet::detect_wider),
        finds: "Short, wide and grouped exocets",
        adds: "`short_exocet`, `wide_exocet`, `grouped_exocet`: bases of two or five digits, and groups as targets",
        flag ShortExocet "short_exocet" "an exocet whose base has two digits, or one cell";
        flag WideExocet "wide_exocet" "an exocet whose base has five digits";
        flag GroupedExocet "grouped_exocet" "an exocet with a group of two or three cells for a target";
        pattern ShortExocet(WiderExocet) "short_exocet" "Short exocet" Main(7) [ShortExocet];
        pattern WideExocet(WiderExocet) "wide_exocet" "Wide exocet" Main(7) [WideExocet];
        pattern GroupedExocet(WiderExocet) "grouped_exocet" "Grouped exocet" Main(7) [GroupedExocet];
        // The scenario study of a base with two digits, where it removes more than short exocets do.
        pattern ShortExocetScenarios(ExocetScenarios) "short_exocet_scenarios" "Short exocet scenarios" Secondary(0) [];
    }
    /// Patterns from a file, which [`Defined`] looks for.
    File "file" {
        pattern FileFrame(NamedFrame) "file_frame" "Frame" Main(0) [];
        pattern FileImpossible(Impossible) "file_impossible" "Impossible pattern" Main(0) [];
    }
}

/// Hands `techniques!` the techniques that patterns make. They stand apart from their families, for
/// their order breaks ties between equal ratings.
///
/// Floors make none, being a bound on logic more than a step. Fish are on the ladder already, and a
/// tridagon's scenarios are those of one of the 630.
macro_rules! with_pattern_techniques {
    ($then:ident! { $($others:tt)* }) => {
        $then! {
            { $($others)* }
            exotic [Symmetry, Tridagon, Loop, Exocet, Rank0]
            costly [Impossible, File]
            // The group, the technique, its name and title, its rating in tenths, and its patterns.
            Symmetry SymmetryOfGivens "symmetry_of_givens" "Symmetry of givens" 70 [Symmetry];
            Tridagon Tridagon "tridagon" "Tridagon" 80 [Tridagon];
            Loop DominoLoop "domino_loop" "Domino loop" 85 [SkLoop, VLoop, DominoLoop, SixBoxLoop];
            Loop VLoopScenarios "v_loop_scenarios" "V loop scenarios" 92 [VLoopScenarios];
            Exocet JuniorExocet "junior_exocet" "Junior exocet" 85 [JuniorExocet, TwinExocet];
            Exocet DoubleExocet "double_exocet" "Double exocet" 87 [DoubleExocet];
            Exocet GeneralExocet "general_exocet" "General exocet" 90 [Exocet, ExtendedExocet];
            Exocet ComplementaryPairs "complementary_pairs" "Complementary pairs" 90 [ComplementaryPairs];
            Exocet AbiLoop "abi_loop" "Abi loop" 90 [AbiLoop];
            Exocet ExocetScenarios "exocet_scenarios" "Exocet scenarios" 92 [ExocetScenarios];
            Rank0 MultiFish "multi_fish" "Multi-fish" 87 [MultiFishLines, MultiFishRectangle];
            Rank0 Msls "msls" "Multi-sector locked set" 87 [Msls];
            Rank0 GeneralRank0 "general_rank0" "Rank-0 logic" 90 [Rank0, Rank0Total];
            Impossible GuardianScenarios "guardian_scenarios" "Guardian scenarios" 92 [ImpossiblePattern, CyclicTridagon];
            File FileFrame "file_frame" "Frame from a file" 90 [FileFrame];
            File FileImpossible "file_impossible" "Impossible pattern from a file" 92 [FileImpossible];
            Exocet ShortExocet "short_exocet" "Short exocet" 90 [ShortExocet];
            Exocet WideExocet "wide_exocet" "Wide exocet" 90 [WideExocet];
            Exocet GroupedExocet "grouped_exocet" "Grouped exocet" 91 [GroupedExocet];
            Exocet ShortExocetScenarios "short_exocet_scenarios" "Short exocet scenarios" 92 [ShortExocetScenarios];
        }
    };
}
pub(crate) use with_pattern_techniques;
