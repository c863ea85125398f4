<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE suite SYSTEM "https://testng.org/testng-1.0.dtd">
<suite name="part" parallel="methods">
  <test name="rows">
    <classes>
      <class name="ProviderTest">
        <methods>
          <include name="isSmall" invocation-numbers="0 2"/>
        </methods>
      </class>
    </classes>
  </test>
</suite>
