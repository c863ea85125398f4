<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE suite SYSTEM "https://testng.org/testng-1.0.dtd">
<suite name="all">
  <suite-files>
    <suite-file path="part.xml"/>
  </suite-files>
  <test name="fast">
    <groups>
      <run>
        <include name="fast"/>
      </run>
    </groups>
    <classes>
      <class name="LifecycleTest"/>
    </classes>
  </test>
</suite>
