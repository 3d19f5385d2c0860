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
    "entailment": (
        [("dog", "animal", 1), ("dog", "cat", 0), ("dog", "sky", 0)],
        "dog animal hyper\ndog cat coord\ndog sky random\n",
        "dog\tpet\thyper\tanimal\ndog\tpet\tcoord\tcat\ndog\tpet\trandom\tsky\n",
        "dog,animal,True,hyper\ndog,cat,False,coord\ndog,sky,False,random\n",
        "Hypernym;Hyponym;Label\nanimal;dog;YES\ncat;dog;no\nsky;dog;no\n",
        "word,kind,source,label\ndog,animal,book,yes\ndog,cat,web,no\ndog,sky,map,no\n",
        "word,category,is_a,frequency\ndog,animal,yes,120\ndog,cat,no,4\ndog,sky,no,7\n",
        "dog animal yes pets\ndog cat no cats\ndog sky no things\n",
        "hyper,hypo,label\nanimal,dog,1\ncat,dog,0\nsky,dog,0\n",
        "dog animal 1\ndog cat 0\ndog sky 0\n",
        "WORD1 WORD2 TYPE AVG_SCORE SCORES..\ndog animal hyp-1 1.0 1 1\n"
        "dog cat cohyp 0.0 0 0 0\ndog sky no 0 0 0 0\n",
    ),
    "compounds": (
        [(("car", "park"), 4.5), (("red", "tape"), 1)],
        "car park\t4.5\nred tape\t1\n",
        "car_park 4.5\nred_tape 1\n",
        "head,modifier,rating\npark,car,4.5\ntape,red,1\n",
        "car-n park-n,4.5\nred_J tape_N,1\n",
        "car park 4.5\nred tape 1\n",
        '"compound";"CompScale";"CompType";"MeanS1"\n"car park";"C";"4,5";"4"\n"red tape";"NC";"1";"2"\n',
    ),
    "fit": (
        [("eat", "obj", "bread", 9), ("drink", "obj", "stone", 0.5)],
        "Adjective,Noun,Slot,Score\nbread,eat,obj,9\nstone,drink,obj,0.5\n",
        "eat obj bread 9\ndrink obj stone 0.5\n",
        "verb,function,noun,rating\neat,obj,bread,9\ndrink,obj,stone,0.5\n",
        "obj,eat,bread,9\nobj,drink,stone,0.5\n",
        "Noun;Verb;Role;Rating;Note\nbread;eat;obj;9;x\nstone;drink;obj;0,5;y\n",
    ),
    "attachment": (
        [("ate", "rice", "with", "fork", True, "1"), ("rose", "0", "to", "0", False, "2")],
        "1 ate rice with fork V\n2 rose 3 to 1,200.5 N\n",
        "1,Ate,Rice,With,Fork,verb\n2,rose,3,to,86,noun\n",
        "label;verb;noun1;preposition;noun2;sentence\nv;ate;rice;with;fork;1\nn;rose;3;to;86;2\n",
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
        ("entailment", "dog cat coord\ndog sky random\n", "no pair has a rating, or the label"),
        (
            "entailment",
            "word1,word2,label\ndog,animal,yes\ndog,pet,ja\ndog,cat,no\n",
            "line 3: 'ja' is neither",
        ),
        ("entailment", "dog animal hyper 12\ndog car random 7\n", "columns 3 and 4 could each judge"),
        ("fit", "eat with fork 9\neat at table 8\n", "name the columns in a header"),
        ("attachment", "verb,object,preposition,noun,attachment\neat,rice,with,fork,V\n", "name the columns"),
        ("compounds", "compound,rating\ncar park,4\ncarpet,2\n", "line 3: 'carpet' is one word"),
        (
            "attachment",
            "ate rice with fork V\nate rice with beans X\n",
            "line 2: the attachment must be V or N",
        ),
        ("attachment", "verb,x,prep,y,z\nate,rice,with,fork,V\n", "name the columns verb, noun1"),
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
