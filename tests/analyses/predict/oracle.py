"""The features of a pair, from sets."""


def features_by_hand(arcs, u, v):
    arcs = {pair: sign for pair, sign in arcs.items() if (u, v) not in arcs or {*pair} != {u, v}}

    def neighbours(end):
        ways = [
            {b: s for (a, b), s in arcs.items() if a == end},
            {a: s for (a, b), s in arcs.items() if b == end},
        ]
        return [{other for other, own in way.items() if own == sign} for way in ways for sign in (1, -1)]

    return [
        *map(len, neighbours(u) + neighbours(v)),
        arcs.get((v, u), 0),
        *(len(a & b) for a in neighbours(u) for b in neighbours(v)),
    ]
