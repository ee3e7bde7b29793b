"""The parts of a UBL 2.1 invoice that the rules look at."""

import re
from dataclasses import dataclass
from decimal import Decimal

from lxml import etree
from werkzeug.exceptions import UnprocessableEntity

UBL = "urn:oasis:names:specification:ubl:schema:xsd:"
PREFIXES = {"cac": UBL + "CommonAggregateComponents-2", "cbc": UBL + "CommonBasicComponents-2"}
PARTY = "cac:AccountingSupplierParty/cac:Party/"
TOTALS = {
    "net": "cac:LegalMonetaryTotal/cbc:TaxExclusiveAmount",
    "tax": "cac:TaxTotal/cbc:TaxAmount",
    "gross": "cac:LegalMonetaryTotal/cbc:TaxInclusiveAmount",
    "prepaid": "cac:LegalMonetaryTotal/cbc:PrepaidAmount",
    "payable": "cac:LegalMonetaryTotal/cbc:PayableAmount",
}


def text_at(node: etree._Element, path: str) -> str:
    return " ".join(node.findtext(path, "", PREFIXES).split())


def amount_at(node: etree._Element, path: str) -> Decimal:
    written = text_at(node, path) or "0"
    if not re.fullmatch(r"-?[0-9]{1,13}(\.[0-9]{1,2})?", written):
        raise UnprocessableEntity(f"{path} is not an amount with at most two decimals.")
    return Decimal(written)


@dataclass(frozen=True)
class Invoice:
    number: str
    currency: str
    supplier: str
    country: str
    vat_id: str
    totals: dict[str, Decimal]
    lines: list[Decimal]

    @classmethod
    def from_root(cls, root: etree._Element) -> "Invoice":
        if root.tag != f"{{{UBL}Invoice-2}}Invoice":
            raise UnprocessableEntity("The root element is not a UBL Invoice.")
        return cls(
            number=text_at(root, "cbc:ID"),
            currency=text_at(root, "cbc:DocumentCurrencyCode"),
            supplier=text_at(root, PARTY + "cac:PartyName/cbc:Name"),
            country=text_at(root, PARTY + "cac:PostalAddress/cac:Country/cbc:IdentificationCode"),
            vat_id=text_at(root, PARTY + "cac:PartyTaxScheme/cbc:CompanyID"),
            totals={name: amount_at(root, path) for name, path in TOTALS.items()},
            lines=[amount_at(line, "cbc:LineExtensionAmount") for line in root.iterfind("cac:InvoiceLine", PREFIXES)],
        )
