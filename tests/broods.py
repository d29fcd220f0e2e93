from antlab.gp.population import new_brood
from antlab.gp.trees import pack


def brood_of(programs, cases):
    nodes, starts = pack(programs)
    return new_brood(len(programs), 0, cases)._replace(nodes=nodes, starts=starts)
