<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>sample</artifactId>
    <version>1</version>
  </parent>
  <artifactId>bank</artifactId>

  <dependencies>
    <dependency>
      <groupId>sample</groupId>
      <artifactId>ledger</artifactId>
      <version>1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-params</artifactId>
      <version>5.11.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>heddle</groupId>
      <artifactId>heddle</artifactId>
      <version>0.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx256m "-Dbank.name=First Bank" --add-opens java.base/java.util=ALL-UNNAMED</argLine>
          <systemPropertyVariables>
            <bank.currency>${currency}</bank.currency>
          </systemPropertyVariables>
          <environmentVariables>
            <BANK_BRANCH>north</BANK_BRANCH>
          </environmentVariables>
          <workingDirectory>data</workingDirectory>
          <excludes>
            <exclude>**/Manual*</exclude>
          </excludes>
          <excludedGroups>slow</excludedGroups>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
