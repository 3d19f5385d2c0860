"""Hearst's (1992) patterns for English. X is the hyponym and Y its hypernym.

The patterns are the same with and without tags. Only what counts as a noun phrase differs.
"""

PATTERNS = """
list    = (<phrase> ,){0,8} (<phrase>? (and|or))? <lead> <x> <after>
members = <x> (, <phrase>){0,8} ,?

such-as:    <y> (,|"(")? such as <list>
such-y-as:  such <modifier>{0,2} <y> as <list>
and-other:  <members> and other <modifier>{0,2} <y> <after>
or-other:   <members> or other <modifier>{0,2} <y> <after>
including:  <y> (,|"(")? including <list>
especially: <y> (,|"(") (especially|particularly|notably) <list>
kind-of:    <x> (is|are) (a|an) (kind|type|sort|form|species|breed|variety) of <modifier>{0,2} <y> <after>
"""

TAGGED = """
modifier = [pos=ADJ|NOUN|PROPN|NUM|JJ*|NN*|NP*|CD]
x        = X[pos=NOUN|PROPN|NN*|NP*]
y        = Y[pos=NOUN|NN|NNS]
lead     = [pos=DET|DT]? <modifier>{0,3}
phrase   = <lead> [pos=NOUN|PROPN|NN*|NP*]
after    = [pos!=NOUN|PROPN|NN*|NP* & form!=-|"'s"] | $
"""

_JOINERS = (
    "and|or|but|nor|as|than|that|which|who|whom|whose|where|when|while|if|because|although|though|"
    "in|on|at|to|for|from|with|without|by|into|onto|over|under|between|among|during|through|within|about|"
    "against|after|before|like|including|such|is|are|was|were|be|been|being|has|have|had|do|does|did|"
    "can|could|may|might|must|shall|should|will|would|also|often|usually|etc"
)
_OTHER_FUNCTION_WORDS = (
    "of|the|a|an|this|these|those|it|its|they|them|their|he|him|his|she|her|we|us|our|you|your|i|my|"
    "one|ones|some|any|many|most|more|several|all|both|each|other|others|not|no|so|there|various|thus"
)
_STOPS = ',|.|;|:|!|?|(|)|—|–|""""'
_CONTENT = f"form!={_JOINERS}|{_OTHER_FUNCTION_WORDS}|{_STOPS}"

UNTAGGED = f"""
modifier = [{_CONTENT}]
x        = X[{_CONTENT}]
y        = Y[{_CONTENT} & form!=*ed|*ly]
lead     = (the|a|an)? <modifier>{{0,2}}
phrase   = <lead> <modifier>
after    = [form={_JOINERS}|{_STOPS}] | $
"""
