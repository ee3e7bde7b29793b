<para xmlns="http://docbook.org/ns/docbook">Take worn-out appliances to a collection point.</para>
