"""The county checklist, by two-letter field code. Reports of protected breeders are always private."""

from typing import NamedTuple


class Bird(NamedTuple):
    name: str
    scientific: str
    protected: bool = False


SPECIES = {
    "BO": Bird("Barn owl", "Tyto alba", protected=True),
    "CU": Bird("Curlew", "Numenius arquata"),
    "CW": Bird("Cetti's warbler", "Cettia cetti"),
    "DI": Bird("Dipper", "Cinclus cinclus"),
    "HH": Bird("Hen harrier", "Circus cyaneus", protected=True),
    "KF": Bird("Kingfisher", "Alcedo atthis"),
    "SI": Bird("Swift", "Apus apus"),
    "WX": Bird("Waxwing", "Bombycilla garrulus"),
}
