//! Finding the moves in a model's whole reply. In each sample, `@` stands for the solution.

use puzzlebase::{Bloxorz, Lunar, Puzzle, RushHour, Score, Status};

use crate::common::open_tables;

/// The optimal solution of Lunar Lockout's `challenge-1`.
const SOLUTION: &str = "1:U 1:L 1:D 1:L";
/// Solved by `B:DDD A:RRRR`.
const TWO_CARS: &str = "...B../...B../AA.B../....../....../......";

fn score_reply<P: Puzzle>(position: &str, reply: &str) -> Score {
    open_tables().score(&P::parse(position).unwrap(), reply).unwrap()
}

#[track_caller]
fn assert_status<P: Puzzle>(position: &str, expected: Status, replies: &[&str]) {
    let score_sample =
        |reply| (reply, score_reply::<P>(position, &str::replace(reply, '@', SOLUTION)));
    let scores = replies.iter().copied().map(score_sample);
    let mismatches = Vec::from_iter(scores.filter(|(_, score)| score.status != expected));
    assert!(mismatches.is_empty(), "expected {expected:?}: {mismatches:#?}");
}

#[track_caller]
fn assert_optimal(replies: &[&str]) {
    assert_status::<Lunar>("challenge-1", Status::Optimal, replies);
}

#[test]
fn the_last_tag_box_fence_or_label_is_the_answer() {
    assert_optimal(&[
        "<think>Perhaps <answer>2:D</answer>?</think> So: <answer>\n@\n</answer> Done.",
        "<answer>2:D</answer> No, wait. <ANSWER>@</ANSWER>",
        "Going up first works.\n<answer>@",
        "<answer>@<answer>",
        "<answer>@<\\answer> Enjoy!",
        "<answer>```\n@\n```</answer>",
        "Hence $\\boxed{\\text{@}}$.",
        "```\n2:D\n```\nBetter:\n```text\n@\n```\nRed ends up in the middle.",
        "```\n2:D\n```\nThat fails.\n**Final Answer:** @\nIt cannot be done in fewer.",
        "Answer:\n\n@\n\nThe board is then:\n```\n. . 1\n```",
        "Going down loses, so the answer is @.",
        "2:D loses.\n\n### Final Answer\n@",
        "{\"thought\": \"2:D loses\", \"answer\": \"@\"}",
        "2:D 不行。答案：@。",
    ]);
}

#[test]
fn a_mention_of_a_marker_is_no_answer() {
    assert_optimal(&[
        "<answer>@</answer>\nThe moves are between <answer> and </answer>, as you asked.",
        "<answer>@</answer> I used `<answer>` tags, since red goes up first.",
        "<answer>@</answer> They are in <answer>...</answer>.",
        "I will use <answer></answer>.\nAnswer: @",
        "\\boxed{@} is in \\boxed{} as requested.",
        "Answer: @\nThis answer is optimal.",
    ]);
}

#[test]
fn prose_around_the_moves_is_dropped() {
    assert_optimal(&[
        "Happy to help! Here's what I found (4 slides): `@`",
        "## Solution\n\n*@*",
        "The solution is @",
        "@. That's all.",
        "@\nThe red robot goes up and around into the centre.",
        "Answer:\n1:U\n1:L\n1:D\n1:L\nThis brings the red robot left to the centre.",
        "Answer:\r\n1:U\r\n\r\n1:L\r\n\r\n1:D\r\n\r\n1:L\r\n\r\nDone ✅",
        "Answer: @\n\nExplanation:\n1. 1:U takes red to the top.\n2. 1:L crosses.",
        "Answer: @\n\nOne at a time:\n1:U\n1:L\n1:D\n1:L",
        "<answer>@ (4 slides)</answer>",
        "1. 1:U (red goes up to row 1)\n2. 1:L (stops at (1, 3))\n3. 1:D\n4. 1:L (centre)",
        "* **Red**: up\n* **Red**: left\n* **Red**: down\n* **Red**: left",
        "Here goes.\nRed: up\nRed: left\nRed: down\nRed: left\nSolved!",
        "1:U - red goes up\n1:L # left\n1:D (down)\n1:L — 4 slides ✅",
        "Step 1: R - up\nStep 2: R - left\n3: R - down\n4: R (red) left",
        "- 1:U\n- red left\n- 1:D - 1:L",
        "(1, up), (1, left) (1, down) (1, left)",
    ]);
}

#[test]
fn control_tokens_and_unicode_variants_are_normalized() {
    assert_optimal(&[
        "<answer>@<|im_end|>",
        "@<｜end▁of▁sentence｜>",
        "<s>@</s><pad><pad>",
        "@<end_of_turn>\n",
        "[/INST] @ [INST]",
        "<|channel|>analysis<|message|>Answer: 2:D<|end|><|channel|>final<|message|>@<|return|>",
        "１：Ｕ，１：Ｌ、1：D；1：L（四步）",
        "1:↑ 1:← 1:↓ 1:←",
        "1:⬆️ → 1:⬅️ → 1:⬇️ → 1:⬅️",
        "1 → up, 1 → left, 1 → down, 1 → left",
        "$1\\uparrow, 1\\leftarrow, 1\\downarrow, 1\\leftarrow$",
    ]);
    let rolls = [
        "→ →",
        "→→",
        "➡️ x 2",
        "R → R",
        "R - R",
        "R - right\nR - right",
        "RIGHT x 2",
        "right 2 times",
        "Right (R), Right (R)",
    ];
    assert_status::<Bloxorz>("SooT", Status::Optimal, &rolls);
    let framed = ["```\nright\nright\n```", "Sure.\nR\nR\nThe block is right on the hole."];
    assert_status::<Bloxorz>("SooT", Status::Optimal, &framed);
}

#[test]
fn an_answer_is_played_whole_or_not_at_all() {
    let replies = [
        "Answer: @\n2:L 3:R oops",
        "Answer: @\n\n2:L oops",
        "Answer: @\nAfter that, play 2:L too.",
        "Answer: @\n1:Q",
        "Answer:\n1:U\n1:L\n\nSecond half:\n1:D\n1:L",
        "Answer:\n1:U\n1:L\nNow for the rest.\n1:D\n1:L",
        "Red up\nRed left\nAfter that it should go down.",
        "1:U 1:L ... 1:L",
        "<answer>2:D or @</answer>",
        "<answer>@ (or 2:D)</answer>",
        "<answer>@</answer> <answer>impossible</answer>",
        "Option A: 2:D\nOption B: @",
        "2:D. If not, try this: @",
        "```\n@\n```\nAnswer: impossible",
        "Not @",
    ];
    assert_status::<Lunar>("challenge-1", Status::Unreadable, &replies);
    let first_loses = ["<answer>@</answer> <answer>2:D</answer>", "<answer>2:D</answer> @"];
    assert_status::<Lunar>("challenge-1", Status::Unfinished, &first_loses);
}

#[test]
fn reasoning_is_no_answer() {
    let replies = [
        "<think>@</think>",
        "<think>@</think>\n<|im_end|>",
        "<think>The answer is @",
        "<think>Maybe <answer>@</answer> works, but",
        "<think>Hmm.</think><think>\\boxed{@}",
        "<answer>@</answer> might work.</think>",
        "<THINKING><answer>@</answer>",
        "<|channel|>analysis<|message|><answer>@</answer>",
    ];
    assert_status::<Lunar>("challenge-1", Status::Unreadable, &replies);
    assert_optimal(&[
        "2:D fails.</think>@",
        "<answer>@</answer><think><answer>2:D</answer></think>",
    ]);
}

#[test]
fn cars_move_by_signed_counts() {
    let replies = [
        "BBB+3 AA+4",
        "<answer>b+3, a+4.</answer>",
        "1. B +3\n2. A +4",
        "B: +3\nA: +4\nThe red car is out.",
        "B+3 (B goes down) A+4 (2 moves)",
        "B down 3, A right 4.",
        "Move truck B down by 3 cells, then car AA right (4 spaces)",
        "B↓3 A→4",
    ];
    assert_status::<RushHour>(TWO_CARS, Status::Optimal, &replies);
    assert_status::<RushHour>(TWO_CARS, Status::Solved, &["A+1 B+3 A−1 B-1 B+1 A+4"]);
    assert_status::<RushHour>(TWO_CARS, Status::Unreadable, &["AB+1", "B+", "B++1", "B+0"]);
}

#[test]
fn a_count_may_be_parenthesized_or_precede_its_direction() {
    let replies = [
        "B(+3) A(+4)",
        "1. BBB (+3)\n2. AA (+4)",
        "B 3 down A 4 right",
        "B: 3 down\nA: 4 right",
        "B:D (3 cells) A:RRRR (4 cells)",
        "B down 3 A 4 right",
        "Slide truck B 3 squares down, then A right 4.",
        "Answer:\nB 3 down\n\nA 4 right\n\nThe exit is clear.",
    ];
    assert_status::<RushHour>(TWO_CARS, Status::Optimal, &replies);
    assert_status::<RushHour>(TWO_CARS, Status::Solved, &["A(+1) B(+3) A(-1) A(+4)"]);
    assert_status::<RushHour>(
        &TWO_CARS.replace('B', "D"),
        Status::Solved,
        &["A right 1 D 3 down A+3"],
    );
    let ambiguous = ["B(3)", "B(+3 A+4", "B 3", "B 0 down", "B 3 down x2", "B 3 down2", "1 3 down"];
    assert_status::<RushHour>(TWO_CARS, Status::Unreadable, &ambiguous);
    assert_status::<Lunar>("challenge-1", Status::Unreadable, &["red 1 up", "1(+1)"]);
}

#[test]
fn a_bracketed_solution_length_is_a_remark() {
    assert_optimal(&["<answer>@ [4 slides]</answer>", "[@] [1 move in total]"]);
    assert_status::<Bloxorz>("SooT", Status::Optimal, &["R R [2 rolls]", "right [2 steps]"]);
    let replies = ["@ [4]", "@ [1:Q]", "@ [4 slides or 2:D]", "1:U [3 cells]"];
    assert_status::<Lunar>("challenge-1", Status::Unreadable, &replies);
}

#[test]
fn escaped_and_full_width_tags_are_tags() {
    assert_optimal(&[
        "2:D loses. &lt;answer&gt;1:U -&gt; 1:L -&gt; 1:D -&gt; 1:L&lt;/answer&gt;",
        "&lt;answer&gt;[&quot;1:ULDL&quot;]",
        "2:D loses. ＜answer＞@＜/answer＞",
        "2:D loses. ＜ａｎｓｗｅｒ＞@＜／ａｎｓｗｅｒ＞",
        "<answer>@</answer> These are the &lt;answer&gt; tags.",
    ]);
    let reasoning = ["&lt;think&gt;<answer>@</answer>", "＜think＞Answer: @"];
    assert_status::<Lunar>("challenge-1", Status::Unreadable, &reasoning);
}

#[test]
fn a_move_of_an_absent_piece_is_illegal() {
    assert_status::<RushHour>(TWO_CARS, Status::Illegal, &["B+3 K+1 A+4", "KK-1", "K:U"]);
    assert_status::<Lunar>("challenge-1", Status::Illegal, &["9:U", "Blue up", "1:U 99:L"]);
}

#[test]
fn long_repetitive_replies_have_no_moves() {
    // A quadratic scan of any of these would not finish.
    let units = ["<answer>", "answer is ", "(", "(a ", "\\boxed{", "<|", "</think", "x.\n", "``` "];
    for unit in units.into_iter().chain(["[1 move", "&lt;"]) {
        let reply = unit.repeat(200_000 / unit.len()) + "?";
        assert_eq!(score_reply::<Bloxorz>("SooT", &reply).length, 0, "{unit}");
    }
}
