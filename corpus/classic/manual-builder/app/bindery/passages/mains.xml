<caution xmlns="http://docbook.org/ns/docbook">
  <para>Unplug the appliance before you clean it, and keep the lead away from water.</para>
</caution>
