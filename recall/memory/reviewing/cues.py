"""The English by which a user corrects an agent, or brings in words that are not their own."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    """The patterns are laid out freely, so a space that counts is written as an underscore."""
    return re.compile(pattern.replace("_", r"\ "), re.IGNORECASE | re.MULTILINE | re.VERBOSE)


_DONT = "(?:don'?t|do_not)"
_FROM_NOW_ON = r"\b(?:from_now_on|in_(?:the_)?future|going_forward|next_time)\b"
_HERE = r"(?:in|for)_this_(?:repo\w*|project|codebase|team)"
_WHO = "(?:(?:we|you_(?:should|must|need_to|have_to))_)"
_VERB = """(?:add|answer|ask|branch|call|check|cite|commit|deploy|edit|follow|format|give|import
    |include|indent|install|keep|leave|log|make|name|open|pin|prefer|push|put|raise|read|rebase
    |reply|respond|return|run|show|sort|spell|squash|start|stick|store|test|update|use|wrap
    |write)"""
_NO_COMMAND = r"""(?:\w+[^e\W]ed|mind|heard|thought|knew|been|had|seen|saw|got|did|was|went|made
    |said|an?|the|happy|glad|good|great|nice)\b"""

# Where pasted material may begin.
PASTED = _cue(r"""
    ^[_\t]* (?: > | <\w | \[Pasted | (?:\$|\#+|[-*•]|\d+[.)]|user:|human:|assistant:)_ )
  | ^(?:____|\t) | :\s*\n | \n\s*\n | https?://
  | (?:^|(?<=[.!?])) [^.!?\n]* \b(?: says | (?:they|docs|people)_say | wrote | writes | reads
      | states | (?<!\bI_)(?<!\bI've_)(?<!\bI_just_)(?<!\bI_already_)said | according_to
      | here(?:'s|_is|_are) | following | pasted | copied | translate | summari[sz]e | proofread )\b
""")
QUOTED = _cue(r""" "(?:[^"\s]*\s){2}[^"]*"? | “(?:[^”\s]*\s){2}[^”]*”?
  | (?<!\w)'(?:[^'\s]*\s){2}[^']*' """)

# What comes before the instruction in its sentence.
OPENING = _cue(r"""(?:(?:
    (?P<repeated>
        (?:as_|like_)? I(?:'ve|_have)?(?:_already|_just)?_(?:(?:told|asked|keep_telling)_you|said)
            (?:_before|_already|_earlier|_twice)? (?:_that|_to(?=_))?
      | how_many_times[^,:.?]* | for_the_(?:last|\w+(?:th|nd|rd))_time | (?:once_)?again(?=[,:.!]) )
  | (?P<rebuke> (?: no+ | nope | wrong | stop | wait | ugh | argh | not_like_that
        | that(?:'s|_is)_(?:wrong|not(?:_\w+){1,4}) | wrong(?:_\w+){1,2} )
      (?= \s*[,.:;!—–-] | $ | _(?:no|don'?t|use|we|never|always)\b ) )
  | (?: ok | okay | actually | also | and | but | please | pls | hey | so | just | hmm+ | yes
      | remember(?:_to|_that)? | thanks | thank_you | (?:looks_)?(?:good|great|fine)
      | that_works )\b
)[\s,.:;!?—–-]*)*""")
COMPLAINT = _cue(r"""
    \byou(?:'re|_are|'ve)?_
      (?: (?P<repeated> keep\b | .*\bagain\b )
        | \w+ed\b | forgot | broke | still | didn't | did_not )
  | \bwhy_(?:did|are|do|would)_you\b
""")

# An instruction that says of itself that it is to last.
STANDING = _cue(rf"""
    (?:{_HERE},?_)? {_WHO}? (?:always|never|{_DONT}_ever),?_(?!{_NO_COMMAND})\w+
  | (?!I_|it_|there_) (?:\S+_){{1,4}} (?:must|should)_(?:always|never)_(?!.*\bbut\b)
  | (?:stop|quit)_\w+ing\b
  | {_FROM_NOW_ON} (?: ,_(?!I\b) | _(?:{_VERB}|{_DONT}|always|never|only|please|we|you)_ )
  | (?:I_prefer|{_VERB}|{_DONT})_.*(?:{_FROM_NOW_ON}|\b(?:every_time|whenever|{_HERE}))
  | {_HERE},?_(?:we|{_VERB}|{_DONT})_
  | we_(?:only_|{_DONT}_)?{_VERB}_.*(?:\bhere\b|{_HERE})
""")
CUSTOM = _cue(rf"""
    we_{_VERB}_ | I_prefer_ | this_(?:repo\w*|project)_uses_ | (?!I_|it_|you_)(?:\S+_){{2,5}}always_
""")
CHOICE = _cue("(?:use|prefer)_")
INSTRUCTION = _cue(rf"{_WHO}?(?:only_)?{_VERB}_ | {_DONT}_forget_to_")
PROHIBITION = _cue(rf"""
    (?: (?:we_)?{_DONT} | not_to | you_(?:should|must)_?n[o']t | avoid | no(?=_\w+s_in_) )_
    (?!(?:worry|hesitate|know|think|bother|mind|get_me|forget|be|you|have|need|want|like|care|see
        |understand)\b)
""")
CONTRAST = _cue(r"(?:\S+_){2,8}?(?:not|never|instead_of|rather_than)_")
REFUSAL = _cue(
    r"\b(?:dont|\w+n't|not|never|no|stop|quit|avoid|instead_of|rather_than)\b(?!_forget)"
)

# An instruction that is tied to the moment, or that means nothing without it.
PASSING = _cue(rf"""
    \b(?: yet | for_now | right_now | this_time | today | tomorrow | tonight | for_the_moment
        | until | just_this | line_\d+ | above
        | (?:this|that|first|second|third|last|other|previous)_(?:one|option|version) )\b
  | ^(?:(?:{_DONT}|never|always|stop|we)_)*+ (?!in_|for_)
      \S+_(?:it|that|this|these|those|them|again)\b
""")
