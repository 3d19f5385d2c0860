"""Each task's items, in the layouts that people bring."""

import pytest

import dsmcore
from dsmcore import DsmError
from dsmcore.spec.stages import make_stage

LAYOUTS = {
    "similarity": (
        [("café", "tea", 7.5), ("sun", "car", 1.25)],
        "café\ttea\t7.5\nsun\tcar\t1.25",
        "café tea 7.5\r\nsun car 1.25\r\n",
        "\ufeffcafé,tea,7.5\r\rsun,car,1.25\r",
        "My ratings\n\nWord 1;Word 2;Score\ncafe\u0301;tea;7,5\n;;\nsun;car;1,25\n",
        "word1\tword2\tPOS\tSimLex999\tSD\ncafé\ttea\tN\t7.5\t1.1\nsun\tcar\tN\t1.25\t0.4\n",
        "1,café,tea,7.5\n2,sun,car,1.25\n",
    ),
    "choice": (
        [("big", "large", ("red", "slow"), ""), ("fast", "quick", ("old", "wet"), "")],
        "big | large | red | slow\nfast | quick | old | wet\n",
        "target,correct,distract1,distract2,note\nbig,large,red,slow,easy\nfast,quick,old,wet,hard\n",
        "big,red,large,slow,b\nfast,old,wet,quick,c\n",
        "big,red,large,slow,2\nfast,old,wet,quick,3\n",
        "big,red,large,slow,large\nfast,old,wet,quick,quick\n",
        "Answer,C,B,A,Question\nB,slow,large,red,big\nC,quick,wet,old,fast\n",
    ),
    "categories": (
        [("cat", {"class": "bête"}), ("dog", {"class": "bête"}), ("oak", {"class": "tree"})],
        "word,class\ncat,bête\ndog,Be\u0302te\noak,tree\n",
        ",class,word\n0,bête,cat\n1,bête,dog\n2,bête,\n3,tree,oak\n",
    ),
    "priming": (
        [("cat", "dog", "coord", {"RT": 512}), ("hot", "cold", "antonym", {})],
        "prime,target,relation,RT\ncat,dog,coord,512\nhot,cold,antonym,NA\n",
        "Target;Length;Prime;Condition;RT\ndog;3;CAT;Coord;512\ncold;4;HOT;antonym;\n",
    ),
    "analogy": (
        [("family", "man", "king", "woman", "queen"), ("family", "boy", "son", "girl", "daughter")],
        "// A comment\n: family\nman king woman queen\n\nboy son girl daughter\n",
        "family,man,king,woman,queen\nfamily,boy,son,girl,daughter\n",
        "section,a,b,c,d\nfamily,man,king,woman,queen\nfamily,boy,son,girl,daughter\n",
        "A,B,C,D,type\nman,king,woman,queen,family\nboy,son,girl,daughter,family\n",
        "man,king,woman,queen,family\nboy,son,girl,daughter,family\n",
    ),
    "relations": (
        [("cat", "dog", "coord"), ("cat", "cow", "coord"), ("cat", "sky", "random")],
        "cat dog coord\ncat cow coord\ncat sky random\n",
        "cat animal coord dog\ncat animal coord cow\ncat animal random sky\n",
    ),
    "classify": (
        [("Good, very good", "1"), ("A bad film", "0")],
        'text,label\n"Good, very good",1\nA bad film,0\n',
        "id\tstars\treview\n1\t1\tGood, very good\n2\t0\tA bad film\n",
    ),
}


@pytest.mark.parametrize(("task", "text"), [(task, text) for task in LAYOUTS for text in LAYOUTS[task][1:]])
def test_layouts(file_of, task, text):
    assert make_stage("task", task).read(file_of(text)) == LAYOUTS[task][0]


@pytest.mark.parametrize(
    ("task", "text", "message"),
    [
        ("choice", "target,correct,x,y\n,large,red,slow\n,quick,old,wet\n", "line 2: column target is empty"),
        ("choice", "correct,distract1,distract2\nlarge,red,slow\n", "no column for the target"),
        (
            "choice",
            "question,a,b,answer\nbig,red,large,B\nfast,old,quick,C\n",
            "line 3: the key 'C' names no",
        ),
        ("categories", "word,class\ncat,animal\ndog,\n", "line 3: column class is empty"),
        ("priming", "prime,target,RT\na,b,500\nc,d,slow\ne,f,600\n", "line 3: column 'RT'"),
        ("analogy", ": family\nman king woman\n", "line 2: expected four words"),
        ("categories", "name,group\n", "a header, but no items"),
        ("relations", "concept,relatum,relation\n", "a header, but no items"),
        ("classify", "text,a,b\nGood film,x,y\nBad film,y,x\n", "which column has the labels"),
    ],
)
def test_a_faulty_file_is_not_misread(file_of, task, text, message):
    with pytest.raises(DsmError, match=message):
        make_stage("task", task).read(file_of(text))


def test_a_quoted_text_of_two_lines_is_one_item(file_of):
    path = file_of('text,label\n"Good, very\ngood",up\nA bad film,down\n')
    assert make_stage("task", "classify").read(path) == [("Good, very\ngood", "up"), ("A bad film", "down")]


def test_a_doubtful_header_is_mentioned(dsm, file_of):
    pairs = file_of("a\tb\t#DIV/0!\na\tc\t9\nb\tc\t3\nb\td\t1\n")
    model = dsmcore.build({"context": {"window": 1}}, [list("abcdacdbbd")])
    assert "'a b #DIV/0!' is read as the header" in dsm("evaluate", model.name, "similarity", pairs).stderr
