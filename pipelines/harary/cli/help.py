"""What each command is for. This imports nothing, so that `harary --help` need not load any option."""

HELP = {
    "run": "Run the analyses of a config, over one input or many.",
    "inspect": "Show how a file is read, and what cleaning does to it.",
    "balance": "Find who stands with the majority and which ties are contested, as graphB+ does.",
    "frustration": "Bound the fewest signs whose change leaves two clean camps, with a certificate.",
    "match": "Pair vertices along heavy positive edges.",
    "cluster": "Find factions, their number not given in advance.",
    "isomorphic": "Tell whether two graphs are the same. Exits 0 if so, 1 if not, 3 if undecided.",
    "classes": "Sort graphs into isomorphism classes.",
    "graphbplus": "Stand in for graphB+: its arguments, its input rules and its output file.",
    "report": "Write report.html for an output folder.",
    "export": "Export the tables of an output folder.",
    "generate": "Write a seeded graph with planted camps or factions, and the truth beside it.",
    "schema": "Print the JSON Schema of configs, for editors.",
    "doctor": "List the driver, devices and libraries, and run one small kernel.",
}
