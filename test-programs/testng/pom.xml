<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names the jars that the cases in this folder need. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>heddle</groupId>
  <artifactId>testng-cases</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.testng</groupId>
      <artifactId>testng</artifactId>
      <version>7.11.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <outputDirectory>${jars}/7</outputDirectory>
          <artifactItems>
            <artifactItem>
              <groupId>org.testng</groupId>
              <artifactId>testng</artifactId>
              <version>6.14.3</version>
              <outputDirectory>${jars}/6</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>com.beust</groupId>
              <artifactId>jcommander</artifactId>
              <version>1.72</version>
              <outputDirectory>${jars}/6</outputDirectory>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
