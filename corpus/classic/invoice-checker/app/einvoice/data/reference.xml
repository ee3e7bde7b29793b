<?xml version="1.0" encoding="UTF-8"?>
<reference>
  <currency code="CHF" name="Swiss franc"/>
  <currency code="DKK" name="Danish krone"/>
  <currency code="EUR" name="Euro"/>
  <currency code="GBP" name="Pound sterling"/>
  <currency code="SEK" name="Swedish krona"/>
  <country code="BE" name="Belgium" vat_format="BE[01][0-9]{9}"/>
  <country code="DE" name="Germany" vat_format="DE[0-9]{9}"/>
  <country code="DK" name="Denmark" vat_format="DK[0-9]{8}"/>
  <country code="NL" name="Netherlands" vat_format="NL[0-9]{9}B[0-9]{2}"/>
  <country code="SE" name="Sweden" vat_format="SE[0-9]{10}01"/>
  <rule code="R01" formula="number != ''" summary="The invoice has a number."/>
  <rule code="R02" formula="supplier != ''" summary="The supplier is named."/>
  <rule code="R03" formula="currency_listed" summary="The currency is on the list."/>
  <rule code="R04" formula="vat_id_fits" summary="The VAT number has the form that the supplier's country uses."/>
  <rule code="R05" formula="line_count &gt; 0" summary="There is at least one line."/>
  <rule code="R06" formula="line_total == net" summary="The lines add up to the net total."/>
  <rule code="R07" formula="net + tax == gross" summary="The net total and the tax add up to the gross total."/>
  <rule code="R08" formula="gross - prepaid == payable" summary="The amount due is the gross total less prepayments."/>
</reference>
