<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-otf2">
    <comment>OTF2 trace</comment>
    <icon name="warpline"/>
    <glob pattern="*.otf2"/>
    <magic><match type="string" offset="2" value="OTF2\0"/></magic>
  </mime-type>
  <!-- OTF 1 has no type: its *.otf would be taken from OpenType fonts. -->
  <mime-type type="application/x-nsys-rep">
    <comment>Nsight Systems report</comment>
    <icon name="warpline"/>
    <glob pattern="*.nsys-rep"/>
  </mime-type>
  <mime-type type="application/x-chrome-trace">
    <comment>Chrome JSON trace</comment>
    <sub-class-of type="application/json"/>
    <icon name="warpline"/>
    <glob pattern="*.trace.json"/>
  </mime-type>
  <mime-type type="application/x-compressed-chrome-trace">
    <comment>Compressed Chrome JSON trace</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="warpline"/>
    <glob pattern="*.trace.json.gz"/>
  </mime-type>
</mime-info>
