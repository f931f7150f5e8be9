help = "Find factions, their number not given in advance."
