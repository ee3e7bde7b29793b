<section xmlns="http://docbook.org/ns/docbook">
  <title>Guarantee</title>
  <para>We repair or replace the product for two years from the day you bought it.</para>
</section>
