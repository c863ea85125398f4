<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE suite
  SYSTEM 'http://testng.org/testng-1.0.dtd'>
<suite name="all" parallel="methods">
  <parameter name="port" value="7"/>
  <test name="server">
    <classes>
      <class name="ngsuite.Server"/>
    </classes>
  </test>
  <test name="client">
    <classes>
      <class name="ngsuite.Client">
        <methods>
          <exclude name="excluded"/>
        </methods>
      </class>
    </classes>
  </test>
</suite>
