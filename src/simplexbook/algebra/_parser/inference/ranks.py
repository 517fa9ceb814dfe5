"""List the ranks that a name could have, by its font, its place and its letter's usual meaning."""

import re

from .letters import Mention
from .places import AS_A_NUMBER, BEFORE_OPERAND, is_bounded
from .roles import Roles
from .uses import GREEK, LAYER

COEFFICIENTS = {
    *[
        "c",
        "m",
        "n",
        "t",
        "N",
        "alpha",
        "gamma",
        "epsilon",
        "eta",
        "kappa",
        "lambda",
        "rho",
        "sigma",
        "tau",
        "ell",
    ]
}
_LOSSES = {"C", "E", "F", "J", "L", "Q", "R", "V", "ell", "f", "l", "mathcalL"}
_ENDS_A_TERM = re.compile(r" *(?:$|[-+−=)\n]|\\\\)")
_DIFFERENTIATED = re.compile(r"(?<!/)(?<!\}\{)(?:∂|\\partial|(?:∇|nabla)(?:_\S+)?)\s*$")


def likely_ranks(roles: Roles, name: str) -> list[int]:
    """The numbers of axes that a variable could have, with the likeliest first."""
    if (stated := roles.table.stated.get(name)) and stated.kind != "function":
        return [len(stated.axes)]
    if name in roles.images:
        return [1]
    if roles.is_only_a_parameter(name) and roles.mentions[name][0].formula not in roles.heads:
        return [0]
    found = [m for m in roles.mentions[name] if not roles.is_parameter(name, m)]
    if not found:
        return [max(roles.parameter_rank(name, m.formula) for m in roles.mentions[name])]
    count = max((len(mention.subscripts) for mention in found), default=0)
    if not roles.has_matrices or name in roles.labels or count > 1 or roles.is_also_a_scalar(name):
        return [count]
    fullest = [mention for mention in found if len(mention.subscripts) == count]
    is_array = any(map(roles.shows_an_array, fullest)) or (name in roles.table.arrays and not count)
    if len(fullest) < len(found) and not any(m.use.is_transposed for m in fullest):
        is_entry = name == "Y" or (name[0].islower() and not is_array)
        return [1, 2] if is_entry else [2, 1]
    extra = _of_a_member(roles, name, fullest, is_array)
    return [count + more for more in extra if more or not is_array]


def _of_a_member(roles: Roles, name: str, found: list[Mention], is_array: bool) -> list[int]:
    """The likely ranks of what is left of a name once its subscripts are given."""
    uses, stem = [mention.use for mention in found], found[0].use.stem
    is_capital = stem.removeprefix("mathcal")[0].isupper()
    is_a_layer = stem == "w" and LAYER.fullmatch(uses[0].upper) and not found[0].subscripts
    arrays = [2, 1] if is_capital or is_a_layer else [1]
    if is_capital and any(use.is_inverted for use in uses) and stem not in "NK":
        return [2]
    if all(_DIFFERENTIATED.search(use.before) for use in uses) and stem in _LOSSES:
        return [0, *arrays]
    is_factor = is_capital and any(re.search(r"(?![NKD])[A-Z] ?$|tr\}?\($", u.before) for u in uses)
    # The t of Xᵀt is the targets. That of xᵀ t x is a number.
    is_last = (BEFORE_OPERAND.search(u.before) and _ENDS_A_TERM.match(u.after) for u in uses)
    is_a_target = stem == "t" and any(is_last)
    if is_factor or is_a_target or (roles.is_an_operand(name) and stem not in COEFFICIENTS):
        return [*arrays, 0]
    if stem in "NKDM" and not is_array and any(AS_A_NUMBER.search(u.before) for u in uses):
        return [0]
    is_word = name in roles.functions or (len(stem) > 1 and stem.isupper())
    is_loss = is_word or stem in ("L", "J", "E", "mathcalL") or (is_capital and found[0].subscripts)
    is_plain = any(use.is_bold for use in roles.every) and not is_array and stem not in GREEK
    is_number = any(AS_A_NUMBER.search(use.before) or is_bounded(use) for use in uses)
    is_member = found[0].subscripts and stem not in ("x", "mu", "phi")
    if is_loss or is_plain or is_member or stem in COEFFICIENTS:
        return [0, *arrays]
    return [0, *arrays] if is_number and (is_capital or stem not in "pqy") else [*arrays, 0]
