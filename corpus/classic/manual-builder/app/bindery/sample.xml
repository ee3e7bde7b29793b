<article xmlns="http://docbook.org/ns/docbook" xmlns:xi="http://www.w3.org/2001/XInclude">
  <title>Desk fan DF-20</title>
  <xi:include href="mains.xml"/>
  <procedure>
    <step><para>Push the blades onto the shaft.</para></step>
    <step><para>Close the grille <emphasis>before</emphasis> you plug the fan in.</para></step>
  </procedure>
  <xi:include href="guarantee.xml"/>
</article>
