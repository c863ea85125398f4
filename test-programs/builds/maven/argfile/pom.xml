<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>audit</groupId>
    <artifactId>audit</artifactId>
    <version>1</version>
  </parent>
  <artifactId>argfile</artifactId>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.11.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>@${project.basedir}/jvm.args -XX:ActiveProcessorCount=4</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
